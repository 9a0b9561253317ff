// What moves a squad's pivot: its owner, a march or a leader.
#include "ManipleConvert.h"
#include "ManipleSquadComponent.h"
#include "NavigationPath.h"
#include "NavigationSystem.h"

FTransform UManipleSquadComponent::GetPivot() const
{
	const maniple::Result<maniple::SquadInfo> Info = GetManipleWorld().Native.squad_get(Handle);
	return Info ? ManipleConvert::ToTransform(Info->pivot) : FTransform();
}

void UManipleSquadComponent::BeforeStep()
{
	FManipleWorld& World = GetManipleWorld();
	if (!Handle || !World.IsAuthority()) return;
	if (bPivotFollowsOwner) World.Succeeded(World.Native.squad_set_pivot(Handle, ManipleConvert::PoseOf(*GetOwner())));
	// Formations that need a least number of units become selectable as units join.
	if (!World.Native.squad_get(Handle)->formation && !GetFormations(true).IsEmpty()) EnsureFormation();
}

bool UManipleSquadComponent::Ordered(const maniple::Result<>& Result, bool bByOwner)
{
	if (Result) bPivotFollowsOwner = bByOwner;
	return GetManipleWorld().Succeeded(Result);
}

bool UManipleSquadComponent::MarchTo(FVector Destination, FVector Facing, float Pace)
{
	if (!GetManipleWorld().IsAuthority() || !GetHandle()) return false;
	if (!Navigation.bEnabled) return MarchAlong({Destination}, Facing, Pace);
	const UNavigationPath* Path =
		UNavigationSystemV1::FindPathToLocationSynchronously(this, GetPivot().GetLocation(), Destination, nullptr, Navigation.FilterClass);
	return Path && Path->IsValid() && !Path->IsPartial() && MarchAlong(Path->PathPoints, Facing, Pace);
}

bool UManipleSquadComponent::MarchAlong(const TArray<FVector>& Path, FVector Facing, float Pace)
{
	FManipleWorld& World = GetManipleWorld();
	maniple::March March = maniple::March::defaults(ManipleConvert::UnitsPerMetre);
	March.count = static_cast<uint32>(Path.Num());
	March.points = maniple::vectors(ManipleConvert::ToSpan(Path));
	March.facing = ManipleConvert::ToVector(Facing);
	March.pace = Pace;
	return Ordered(World.Native.squad_march(GetHandle(), March), false) && World.Succeeded(World.Native.follower_stop({{}, Handle}));
}

bool UManipleSquadComponent::FollowLeader(AActor* Leader, const FManipleFollowSettings& Settings)
{
	FManipleWorld& World = GetManipleWorld();
	const maniple::Body Body = World.IsAuthority() ? BodyOf(Leader) : maniple::Body{};
	return Body && Ordered(World.Native.follower_start({{}, GetHandle()}, ManipleConvert::ToFollowDesc(Body, Settings)), false);
}

bool UManipleSquadComponent::FollowOwner()
{
	return Ordered(GetManipleWorld().Native.follower_stop({{}, GetHandle()}), true);
}

bool UManipleSquadComponent::Halt()
{
	FManipleWorld& World = GetManipleWorld();
	return World.Succeeded(World.Native.follower_stop({{}, GetHandle()})) && Ordered(World.Native.squad_halt(Handle), false);
}

bool UManipleSquadComponent::SetNavigation(const FManipleNavigation& NewNavigation)
{
	if (!GetHandle() || !GetManipleWorld().IsAuthority() || !GetManipleSubsystem()->SetNavigation({Handle, {}}, NewNavigation)) return false;
	Navigation = NewNavigation;
	return true;
}
