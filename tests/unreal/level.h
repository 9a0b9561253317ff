// A running level of the stand-in engine, 1,000 km from the origin.
#pragma once

#include "../c/check.h"
#include "ManipleSquadComponent.h"
#include "ManipleUnitComponent.h"

inline FVector At(double X, double Y, double Z = 0) { return {1e8 + X, -1e8 + Y, Z}; }

inline FGameplayTagContainer Tags(std::initializer_list<const TCHAR*> Names) {
    FGameplayTagContainer Container;
    for (const TCHAR* Name : Names) Container.AddTag({Name});
    return Container;
}

// Whether the last line of the log has this text. It takes the line.
inline bool Logged(const TCHAR* Text) {
    const bool bFound = !GLogLines.empty() && GLogLines.back().find(Text) != std::wstring::npos;
    if (bFound) GLogLines.pop_back();
    return bFound;
}

inline UManipleFormationAsset* MakeFormation(EManipleShapeKind Kind, int32 Count, const FGameplayTagContainer& Traits = {}) {
    auto* Asset = NewObject<UManipleFormationAsset>(nullptr);
    Asset->Shape.Kind = Kind;
    Asset->Shape.Count = Count;
    Asset->Traits = Traits;
    return Asset;
}

template <class T> T* AddComponent(AActor* Actor) {
    T* Made = NewObject<T>(Actor);
    return Actor->OwnedComponents.Add(Made), Made;
}

struct FLevel {
    static constexpr float Frame = 1.0f / 30;
    UWorld* World = NewObject<UWorld>(nullptr);
    UManipleSubsystem* Maniple = NewObject<UManipleSubsystem>(World);
    ANavigationData* Mesh = nullptr;

    explicit FLevel(ENetMode Mode = NM_Standalone) {
        World->NetMode = Mode;
        World->Subsystem = Maniple;
        Maniple->MaxBodies = 64;
    }

    // Actors end play before their world's subsystems do. Nothing unexpected may have been logged.
    ~FLevel() {
        for (int32 Index = 0; Index < World->Actors.Num(); ++Index) {
            if (IsValid(World->Actors[Index])) World->Actors[Index]->Destroy();
        }
        Maniple->Deinitialize();
        for (const std::wstring& Line : GLogLines) fprintf(stderr, "logged: %ls\n", Line.c_str());
        CHECK(GLogLines.empty());
    }

    template <class T = AActor> T* Spawn(FVector Place = At(0, 0)) {
        return World->SpawnActor<T>(T::StaticClass(), Place, FRotator::ZeroRotator);
    }

    template <class T> T* SpawnCharacter(FVector Feet = At(0, 0)) {
        ACharacter* Character = Spawn<ACharacter>(Feet + FVector(0, 0, APawn::HalfHeight));
        AddComponent<UCharacterMovementComponent>(Character);
        return AddComponent<T>(Character);
    }

    // The squad's actor comes first, so it begins play before its units do.
    UManipleSquadComponent* SpawnSquad(int32 Units) {
        auto* Squad = AddComponent<UManipleSquadComponent>(Spawn());
        for (int32 Index = 0; Index < Units; ++Index) {
            Squad->InitialUnits.Add(SpawnCharacter<UManipleUnitComponent>(At(-300 - 130 * (Index / 2), Index % 2 * 140))->GetOwner());
        }
        return Squad;
    }

    UNavigationSystemV1* SetGround(std::function<std::optional<double>(const FVector&)> Ground) {
        auto* System = NewObject<UNavigationSystemV1>(World);
        System->MainNavData = Mesh = Spawn<ANavigationData>();
        Mesh->Ground = Ground;
        World->NavigationSystem = System;
        Maniple->OnWorldBeginPlay(*World);
        return System;
    }

    void BeginPlay() {
        for (AActor* Actor : TArray(World->Actors)) {
            for (UActorComponent* Component : Actor->OwnedComponents) {
                if (IsValid(Component) && !Component->bHasBegunPlay) Component->BeginPlay();
            }
        }
    }

    // Accelerates toward the input at the walk speed, and slides along the edge of the mesh.
    void Walk(ACharacter& Character) const {
        UCharacterMovementComponent& Movement = *Character.GetCharacterMovement();
        const FVector Change = std::exchange(Character.Input, FVector::ZeroVector) * Movement.MaxWalkSpeed - Movement.Velocity;
        Movement.Velocity = Movement.Velocity + Change.GetSafeNormal() * std::min<double>(Change.Size(), Movement.MaxAcceleration * Frame);
        for (const FVector& Move : {FVector(Movement.Velocity.X, 0, 0), FVector(0, Movement.Velocity.Y, 0)}) {
            const FVector Next = Character.Place + Move * Frame;
            const std::optional<double> Height = Mesh ? Mesh->Ground(Next) : 0.0;
            if (Height) Character.Place = {Next.X, Next.Y, *Height + APawn::HalfHeight};
        }
    }

    void Run(double Seconds, const std::function<void()>& EachFrame = [] {}) {
        BeginPlay();
        for (double Time = 0; Time < Seconds; Time += Frame) {
            for (AActor* Actor : World->Actors) {
                if (IsValid(Actor) && Cast<ACharacter>(Actor)) Walk(*Cast<ACharacter>(Actor));
            }
            EachFrame();
            Maniple->Tick(Frame);
        }
    }
};

// Gives an actor a twin on a client, with default components. Their properties have yet to arrive.
inline AActor* Mirror(AActor* Actor, FLevel& Client) {
    AActor* Twin = Client.World->SpawnActor<AActor>(Actor->GetClass(), Actor->Place, Actor->Turn);
    Actor->NetTwin = Twin;
    for (UActorComponent* Component : Actor->OwnedComponents) {
        auto* Copy = NewObject<UActorComponent>(Twin, Component->GetClass());
        Twin->OwnedComponents.Add(Copy);
        Component->NetTwin = Copy, Copy->NetTwin = Component;
    }
    return Twin;
}

template <class T> T* TwinOf(T* Object) { return static_cast<T*>(Object->NetTwin); }

// As in the engine, all of a component's properties arrive before any notification runs.
inline void Replicate(const AActor* Actor) {
    for (UActorComponent* Component : Actor->OwnedComponents) {
        TArray<FLifetimeProperty> Properties;
        if (Component->bReplicates) Component->GetLifetimeReplicatedProps(Properties);
        std::vector<std::function<void()>> Notifications;
        for (const FLifetimeProperty& Property : Properties) Notifications.push_back(Property.Send(*Component, *Component->NetTwin));
        for (const auto& Notify : Notifications) Notify();
    }
}
