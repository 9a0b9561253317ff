// Stand-ins for Unreal's characters, AI and navigation.
#pragma once

#include "objects.h"

//# GameFramework/Controller.h
class APawn;

class AController : public AActor {
    STAND_IN_CLASS(AController, AActor, CLASS_None)
    APawn* GetPawn() const { return Pawn; }
    virtual void StopMovement() {}
    void Possess(APawn* InPawn) { OnPossess(InPawn); }

protected:
    virtual void OnPossess(APawn* InPawn);
    APawn* Pawn = nullptr;
};

//# GameFramework/Pawn.h
class APawn : public AActor {
    STAND_IN_CLASS(APawn, AActor, CLASS_None)
    static constexpr double HalfHeight = 90;
    AController* GetController() const { return Controller; }
    FVector GetNavAgentLocation() const { return Place - FVector(0, 0, HalfHeight); }
    bool IsPlayerControlled() const { return bPlayer; }
    void AddMovementInput(FVector WorldDirection, float ScaleValue = 1.0f) { Input = Input + WorldDirection * ScaleValue; }

    uint32 bUseControllerRotationYaw : 1 = true;
    AController* Controller = nullptr;
    FVector Input{0, 0, 0};
    bool bPlayer = false;
};
inline void AController::OnPossess(APawn* InPawn) { Pawn = InPawn, InPawn->Controller = this; }

//# GameFramework/CharacterMovementComponent.h
class UCharacterMovementComponent : public UActorComponent {
    STAND_IN_CLASS(UCharacterMovementComponent, UActorComponent, CLASS_None)
    float MaxWalkSpeed = 600;
    float MaxAcceleration = 2048;
    uint8 bOrientRotationToMovement : 1 = true;
    uint8 bUseControllerDesiredRotation : 1 = false;
    FVector Velocity{0, 0, 0};
};

//# GameFramework/Character.h
class ACharacter : public APawn {
    STAND_IN_CLASS(ACharacter, APawn, CLASS_None)
    UCharacterMovementComponent* GetCharacterMovement() const { return FindComponentByClass<UCharacterMovementComponent>(); }
};

//# GenericTeamAgentInterface.h
namespace ETeamAttitude { enum Type : int { Friendly, Neutral, Hostile }; }

class IGenericTeamAgentInterface {
public:
    virtual ~IGenericTeamAgentInterface() = default;
    virtual ETeamAttitude::Type GetTeamAttitudeTowards(const AActor&) const { return ETeamAttitude::Neutral; }
};

//# Navigation/PathFollowingComponent.h
namespace EPathFollowingStatus { enum Type : int { Idle, Moving }; }
namespace EPathFollowingRequestResult { enum Type : int { Failed, AlreadyAtGoal, RequestSuccessful }; }

//# AIController.h
class AAIController : public AController, public IGenericTeamAgentInterface {
    STAND_IN_CLASS(AAIController, AController, CLASS_None)
    EPathFollowingRequestResult::Type MoveToLocation(const FVector& Dest, float = -1, bool = true, bool = true, bool = false) {
        return Goal = Dest, EPathFollowingRequestResult::RequestSuccessful;
    }
    EPathFollowingStatus::Type GetMoveStatus() const { return Goal ? EPathFollowingStatus::Moving : EPathFollowingStatus::Idle; }
    void StopMovement() override { Goal.reset(); }
    std::optional<FVector> Goal;
};

//# Perception/AIPerceptionComponent.h
// Like the engine's, it asks its owner's team interface only when it is told to.
class UAIPerceptionComponent : public UActorComponent {
    STAND_IN_CLASS(UAIPerceptionComponent, UActorComponent, CLASS_None)
    void RequestStimuliListenerUpdate() {
        ++Updates;
        const IGenericTeamAgentInterface* Agent = Cast<AAIController>(GetOwner());
        for (auto& [Target, Attitude] : Seen) Attitude = Agent->GetTeamAttitudeTowards(*Target);
    }
    std::map<const AActor*, ETeamAttitude::Type> Seen;
    int32 Updates = 0;
};

//# NavFilters/NavigationQueryFilter.h
class ANavigationData;
struct FSharedConstNavQueryFilter {
    const UClass* Class;
    FSharedConstNavQueryFilter(const UClass* From = nullptr) : Class(From) {}
};

class UNavigationQueryFilter : public UObject {
    STAND_IN_CLASS(UNavigationQueryFilter, UObject, CLASS_None)
    static FSharedConstNavQueryFilter GetQueryFilter(const ANavigationData&, const UObject*, TSubclassOf<UNavigationQueryFilter> Class) {
        return Class.Get();
    }
};

//# NavigationData.h
struct FNavLocation {
    FVector Location{0, 0, 0};
};

// A mesh that is a function from a place to the ground's height there, if there is any.
class ANavigationData : public AActor {
    STAND_IN_CLASS(ANavigationData, AActor, CLASS_None)
    bool ProjectPoint(const FVector& Point, FNavLocation& OutLocation, const FVector& Extent, FSharedConstNavQueryFilter Filter,
                      const UObject*) const {
        LastFilter = Filter.Class;
        for (const double Reach : {0.0, 0.25, 0.5, 1.0}) {
            for (const FVector& Way : {FVector(Extent.X, 0, 0), FVector(-Extent.X, 0, 0), FVector(0, Extent.Y, 0), FVector(0, -Extent.Y, 0)}) {
                const FVector At = Point + Way * Reach;
                const std::optional<double> Height = Ground(At);
                if (Height && std::abs(*Height - Point.Z) <= Extent.Z) return OutLocation.Location = {At.X, At.Y, *Height}, true;
            }
        }
        return false;
    }
    // As Detour's does, it ignores heights.
    bool Raycast(const FVector& RayStart, const FVector& RayEnd, FVector& HitLocation, FSharedConstNavQueryFilter, const UObject*) const {
        const int32 Samples = 1 + static_cast<int32>((RayEnd - RayStart).Size() / 4);
        HitLocation = RayStart;
        for (int32 Sample = 0; Sample <= Samples; ++Sample) {
            const FVector At = RayStart + (RayEnd - RayStart) * (static_cast<double>(Sample) / Samples);
            if (!Ground(At)) return true;
            HitLocation = At;
        }
        return false;
    }
    std::function<std::optional<double>(const FVector&)> Ground;
    mutable const UClass* LastFilter = nullptr;
};

//# NavigationPath.h
class UNavigationPath : public UObject {
    STAND_IN_CLASS(UNavigationPath, UObject, CLASS_None)
    bool IsValid() const { return !PathPoints.IsEmpty(); }
    bool IsPartial() const { return bPartial; }
    TArray<FVector> PathPoints;
    bool bPartial = false;
};

//# NavigationSystem.h
namespace FNavigationSystem {
enum ECreateIfMissing { DontCreate };
template <class T> T* GetCurrent(UWorld* World) { return Cast<T>(World->NavigationSystem); }
}

class UNavigationSystemV1 : public UObject {
    STAND_IN_CLASS(UNavigationSystemV1, UObject, CLASS_None)
    ANavigationData* GetDefaultNavDataInstance(FNavigationSystem::ECreateIfMissing) { return MainNavData; }
    // Only straight paths are found.
    static UNavigationPath* FindPathToLocationSynchronously(UObject* Context, const FVector& PathStart, const FVector& PathEnd, AActor*,
                                                            TSubclassOf<UNavigationQueryFilter>) {
        const auto* System = FNavigationSystem::GetCurrent<UNavigationSystemV1>(Context->GetWorld());
        if (!System) return nullptr;
        auto* Path = NewObject<UNavigationPath>(Context);
        Path->PathPoints = {PathStart, PathEnd};
        Path->bPartial = System->MainNavData->Raycast(PathStart, PathEnd, Path->PathPoints[1], nullptr, nullptr);
        return Path;
    }
    TDelegate<ANavigationData*> OnNavigationGenerationFinishedDelegate;
    ANavigationData* MainNavData = nullptr;
};
