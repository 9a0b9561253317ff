#include "ManipleSubsystem.h"

#include "DrawDebugHelpers.h"
#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "Logic/ManipleNavigationAnswer.h"
#include "ManipleComponent.h"
#include "ManipleConvert.h"
#include "ManipleTeamComponent.h"
#include "NavigationData.h"
#include "NavigationSystem.h"

static_assert(ManipleConvert::SameNumber(ETeamAttitude::Hostile, maniple::Attitude::Hostile));

bool UManipleSubsystem::DoesSupportWorldType(const EWorldType::Type WorldType) const
{
	return WorldType == EWorldType::Game || WorldType == EWorldType::PIE;
}

TStatId UManipleSubsystem::GetStatId() const
{
	RETURN_QUICK_DECLARE_CYCLE_STAT(UManipleSubsystem, STATGROUP_Tickables);
}

void UManipleSubsystem::OnWorldBeginPlay(UWorld& InWorld)
{
	Super::OnWorldBeginPlay(InWorld);
	if (UNavigationSystemV1* System = FNavigationSystem::GetCurrent<UNavigationSystemV1>(&InWorld))
	{
		System->OnNavigationGenerationFinishedDelegate.AddUniqueDynamic(this, &UManipleSubsystem::HandleNavigationBuilt);
	}
}

void UManipleSubsystem::Deinitialize()
{
	bStarted = true;
	State = FManipleWorld();
	Super::Deinitialize();
}

FManipleWorld& UManipleSubsystem::GetManipleWorld()
{
	if (!bStarted)
	{
		bStarted = true;
		State.Create(MaxBodies, MaxTags, GetWorld()->GetNetMode() == NM_Client);
	}
	return State;
}

maniple::Body UManipleSubsystem::BodyOf(AActor* Actor)
{
	const maniple::Body Known = GetManipleWorld().FindBody(Actor);
	if (Known || !IsValid(Actor) || Actor->IsActorBeingDestroyed() || Actor->GetWorld() != GetWorld()) return Known;
	Actor->OnEndPlay.AddUniqueDynamic(this, &UManipleSubsystem::HandleActorEndPlay);
	return State.AddBody(*Actor);
}

void UManipleSubsystem::HandleActorEndPlay(AActor* Actor, EEndPlayReason::Type /*EndPlayReason*/)
{
	State.RemoveBody(Actor);
}

TEnumAsByte<ETeamAttitude::Type> UManipleSubsystem::GetAttitude(const AActor* Observer, const AActor* Target)
{
	const auto AgentOf = [this](const AActor* Actor)
	{
		const UManipleTeamComponent* Team = UManipleTeamComponent::FindFor(Actor);
		return Team ? State.FindBody(Team->GetOwner()) : maniple::Body{};
	};
	const maniple::Body From = AgentOf(Observer);
	const maniple::Body To = AgentOf(Target);
	if (!From || !To) return ETeamAttitude::Neutral;
	return static_cast<ETeamAttitude::Type>(State.Native.attitude_get(From, To).value_or(maniple::Attitude::Neutral));
}

void UManipleSubsystem::AddComponent(UManipleComponent& Component)
{
	Playing.Add(&Component);
}

void UManipleSubsystem::RemoveComponent(UManipleComponent& Component)
{
	Playing.RemoveSingleSwap(TWeakObjectPtr<UManipleComponent>(&Component));
}

void UManipleSubsystem::SetSquadComponent(maniple::Squad Squad, UManipleComponent* Component)
{
	if (Component) Squads.Add(Squad.bits, Component);
	else Squads.Remove(Squad.bits);
}

UManipleComponent* UManipleSubsystem::FindSquadComponent(maniple::Squad Squad) const
{
	return Squads.FindRef(Squad.bits).Get();
}

void UManipleSubsystem::ForEachComponent(TFunctionRef<void(UManipleComponent&)> Visit)
{
	// A copy, since delegates and drivers may spawn and destroy actors.
	const TArray<TWeakObjectPtr<UManipleComponent>> Present = Playing;
	for (const TWeakObjectPtr<UManipleComponent>& Each : Present)
	{
		if (UManipleComponent* Component = Each.Get()) Visit(*Component);
	}
}

void UManipleSubsystem::Tick(float DeltaTime)
{
	Super::Tick(DeltaTime);
	if (!State.Native) return;

	ForEachComponent([](UManipleComponent& Component) { Component.BeforeStep(); });
	State.SendPositions();
	State.Succeeded(State.Native.step(DeltaTime));
	if (State.IsAuthority()) AnswerNavigation();
	DispatchEvents();
	ForEachComponent([DeltaTime](UManipleComponent& Component) { Component.AfterStep(DeltaTime); });
	if (bDrawDebug) DrawDebug();
}

void UManipleSubsystem::DispatchEvents()
{
	// All are taken first, so that those which handlers cause wait for the next frame.
	TArray<maniple::Event> Events;
	State.Succeeded(maniple::drain<maniple::Event>([this](auto Out) { return State.Native.events_drain(Out); },
		[&Events](auto Batch) { Events.Append(Batch.data(), static_cast<int32>(Batch.size())); }));

	TArray<maniple::Body> Defectors;
	for (const maniple::Event& Event : Events)
	{
		if (Event.kind == maniple::EventKind::Overflow)
		{
			UE_LOG(LogManiple, Warning, TEXT("%u events were lost in one frame. Raise MaxBodies."), Event.value);
		}
		// Changes of attitude may be among lost events.
		if (Event.kind == maniple::EventKind::AttitudeChanged || Event.kind == maniple::EventKind::Overflow) Defectors.Add(Event.body);
		if (UManipleComponent* Squad = FindSquadComponent(Event.squad)) Squad->HandleEvent(Event);
		if (const AActor* Actor = State.ActorOf(Event.body))
		{
			const TInlineComponentArray<UManipleComponent*> Own(Actor);
			for (UManipleComponent* Component : Own)
			{
				if (IsValid(Component) && Component != FindSquadComponent(Event.squad)) Component->HandleEvent(Event);
			}
		}
	}
	if (Defectors.IsEmpty()) return;

	ForEachComponent([](UManipleComponent& Component)
	{
		if (const UManipleTeamComponent* Team = Cast<UManipleTeamComponent>(&Component)) Team->RefreshPerception();
	});
	for (const maniple::Body Body : Defectors)
	{
		if (AActor* Actor = State.ActorOf(Body)) OnAttitudeChanged.Broadcast(Actor);
	}
}

bool UManipleSubsystem::SetNavigation(maniple::Group Group, const FManipleNavigation& Navigation)
{
	maniple::NavigationSettings Settings = maniple::NavigationSettings::defaults(ManipleConvert::UnitsPerMetre);
	Settings.enabled = Navigation.bEnabled;
	Settings.update_seconds = Navigation.UpdateInterval;
	Settings.distance_threshold = Navigation.DistanceThreshold;
	Settings.yaw_threshold = FMath::DegreesToRadians(Navigation.YawThreshold);
	Settings.filter = static_cast<uint32>(Filters.AddUnique(Navigation.FilterClass));
	Settings.start_height = Navigation.StartHeight;
	Settings.extent_level = Navigation.ExtentLevel;
	Settings.extent_height = Navigation.ExtentHeight;
	Settings.z_offset = Navigation.ZOffset;
	Settings.fallback = Navigation.bFallback;
	Settings.fallback_radius = Navigation.FallbackRadius;
	Settings.reachability = Navigation.bReachability;
	return State.Succeeded(State.Native.group_set_navigation(Group, Settings));
}

void UManipleSubsystem::HandleNavigationBuilt(ANavigationData* /*NavData*/)
{
	if (State.IsAuthority()) State.Succeeded(State.Native.navigation_changed());
}

void UManipleSubsystem::AnswerNavigation()
{
	using ManipleConvert::ToPosition;
	using ManipleConvert::ToUnreal;
	UNavigationSystemV1* System = FNavigationSystem::GetCurrent<UNavigationSystemV1>(GetWorld());
	const ANavigationData* Mesh = System ? System->GetDefaultNavDataInstance(FNavigationSystem::DontCreate) : nullptr;
	// The library asks again for what stays unanswered, so a navmesh may stream in later.
	if (!Mesh) return;

	const auto Answer = [this, Mesh](const maniple::NavigationRequest& Request)
	{
		const int32 Index = static_cast<int32>(Request.filter);
		FSharedConstNavQueryFilter Filter;
		if (Filters.IsValidIndex(Index)) Filter = UNavigationQueryFilter::GetQueryFilter(*Mesh, nullptr, Filters[Index]);
		const auto Project = [Mesh, &Filter](const maniple::Position& Point, const maniple::Vector& Extent)
		{
			FNavLocation Found;
			const bool bFound = Mesh->ProjectPoint(ToUnreal(Point), Found, ToUnreal(Extent), Filter, nullptr);
			return bFound ? std::optional(ToPosition(Found.Location)) : std::nullopt;
		};
		const auto CastRay = [Mesh, &Filter](const maniple::Position& From, const maniple::Position& To)
		{
			FVector Hit = ToUnreal(From);
			const bool bBlocked = Mesh->Raycast(ToUnreal(From), ToUnreal(To), Hit, Filter, nullptr);
			return bBlocked ? std::optional(ToPosition(Hit)) : std::nullopt;
		};
		return ManipleLogic::AnswerRequest(Request, Project, CastRay);
	};
	TArray<maniple::NavigationAnswer> Answers;
	State.Succeeded(maniple::drain<maniple::NavigationRequest>([this](auto Out) { return State.Native.navigation_drain(Out); },
		[&Answers, &Answer](auto Batch) { for (const maniple::NavigationRequest& Request : Batch) Answers.Add(Answer(Request)); }));
	State.Succeeded(State.Native.navigation_answer(ManipleConvert::ToSpan(Answers)));
}

void UManipleSubsystem::DrawDebug() const
{
	const auto Shapes = maniple::list<maniple::DebugShape>([this](auto Out) { return State.Native.debug_draw(maniple::DebugLayers::All, Out); });
	for (const maniple::DebugShape& Shape : *Shapes)
	{
		const FVector From = ManipleConvert::ToUnreal(Shape.from);
		const FColor Colour = Shape.layer == maniple::DebugLayers::Navigation ? FColor::Red
			: Shape.layer == maniple::DebugLayers::Intents ? FColor::Green : FColor::Cyan;
		if (Shape.kind == maniple::DebugKind::Point) DrawDebugPoint(GetWorld(), From, 10.0f, Colour);
		if (Shape.kind == maniple::DebugKind::Line) DrawDebugLine(GetWorld(), From, ManipleConvert::ToUnreal(Shape.to), Colour);
		if (Shape.kind == maniple::DebugKind::Label) DrawDebugString(GetWorld(), From, FString(UTF8_TO_TCHAR(Shape.text)), nullptr, Colour, 0.0f);
	}
}
