#include "ManipleFollowerComponent.h"

#include "GameFramework/Actor.h"
#include "ManipleConvert.h"
#include "Net/UnrealNetwork.h"

void UManipleFollowerComponent::BeginPlay()
{
	Super::BeginPlay();
	if (InitialLeader && !IsInGroup()) Follow(InitialLeader);
}

void UManipleFollowerComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	StopFollowing();
	Super::EndPlay(EndPlayReason);
}

bool UManipleFollowerComponent::Follow(AActor* NewLeader)
{
	FManipleWorld& World = GetManipleWorld();
	if (!World.IsAuthority()) return false;
	const maniple::Body Wanted = BodyOf(NewLeader);
	if (!Wanted || !SetLimits(Radius, TopSpeed, Acceleration)) return false;
	if (!World.Succeeded(World.Native.follower_start({FindBody(), {}}, ManipleConvert::ToFollowDesc(Wanted, Settings)))) return false;
	if (Navigation.bEnabled) GetManipleSubsystem()->SetNavigation({{}, Wanted}, Navigation);
	return true;
}

bool UManipleFollowerComponent::StopFollowing()
{
	FManipleWorld& World = GetManipleWorld();
	return FindBody() && World.Succeeded(World.Native.follower_stop({FindBody(), {}}));
}

AActor* UManipleFollowerComponent::GetLeader() const
{
	return Leader;
}

maniple::Body UManipleFollowerComponent::FindLeaderBody() const
{
	const maniple::Body Body = FindBody();
	return Body ? GetManipleWorld().Native.follower_get({Body, {}})->leader : Body;
}

bool UManipleFollowerComponent::IsInGroup() const
{
	return static_cast<bool>(FindLeaderBody());
}

void UManipleFollowerComponent::HandleEvent(const maniple::Event& Event)
{
	if (Event.kind == maniple::EventKind::LeaderLost) OnLeaderLost.Broadcast();
	if (Event.kind == maniple::EventKind::LeftBehind) OnLeftBehind.Broadcast();
}

void UManipleFollowerComponent::AfterStep(float DeltaSeconds)
{
	Super::AfterStep(DeltaSeconds);
	// Bodies are compared, since the garbage collector may already have cleared a leader that is gone.
	if (!GetManipleWorld().IsAuthority() || FindLeaderBody() == AnnouncedLeader) return;
	AnnouncedLeader = FindLeaderBody();
	Leader = GetManipleWorld().ActorOf(AnnouncedLeader);
	OnRep_Leader();
}

void UManipleFollowerComponent::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UManipleFollowerComponent, Leader);
}

void UManipleFollowerComponent::OnRep_Leader()
{
	OnLeaderChanged.Broadcast(Leader);
}
