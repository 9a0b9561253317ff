// How a squad lists and selects formations, for the server and at a client's request.
#include "ManipleConvert.h"
#include "ManipleSquadComponent.h"

bool UManipleSquadComponent::AddFormation(UManipleFormationAsset* Formation)
{
	FManipleWorld& World = GetManipleWorld();
	const maniple::Formation Added = World.IsAuthority() ? World.FormationOf(Formation) : maniple::Formation{};
	return Added && World.Succeeded(World.Native.squad_add_formations(GetHandle(), {Added}));
}

bool UManipleSquadComponent::SetFormationEnabled(UManipleFormationAsset* Formation, bool bEnabled)
{
	FManipleWorld& World = GetManipleWorld();
	const maniple::Squad Squad = GetHandle();
	return World.Succeeded(World.Native.squad_enable_formation(Squad, World.FindFormation(Formation), bEnabled));
}

bool UManipleSquadComponent::SetFormation(UManipleFormationAsset* Formation)
{
	FManipleWorld& World = GetManipleWorld();
	const maniple::Squad Squad = GetHandle();
	return World.Succeeded(World.Native.squad_select_formation(Squad, World.FindFormation(Formation)));
}

bool UManipleSquadComponent::SetFormationByTraits(const FGameplayTagQuery& Traits)
{
	UManipleFormationAsset* Found = GetHandle() ? FindFormationByTraits(Traits) : nullptr;
	return Found && SetFormation(Found);
}

bool UManipleSquadComponent::EnsureFormation()
{
	FManipleWorld& World = GetManipleWorld();
	return World.Succeeded(World.Native.squad_ensure_formation(GetHandle()));
}

bool UManipleSquadComponent::SetShape(const FManipleShape& Shape)
{
	FManipleWorld& World = GetManipleWorld();
	return World.Succeeded(World.Native.squad_set_shape(GetHandle(), ManipleConvert::ToShape(Shape)));
}

bool UManipleSquadComponent::SetSpread(FVector NewSpread)
{
	FManipleWorld& World = GetManipleWorld();
	if (!GetHandle()) return false;
	maniple::SquadSettings Settings = *World.Native.squad_get_settings(Handle);
	Settings.spread = ManipleConvert::ToVector(NewSpread);
	if (!World.Succeeded(World.Native.squad_set_settings(Handle, Settings))) return false;
	Spread = NewSpread;
	return true;
}

bool UManipleSquadComponent::SetSquadTags(const FGameplayTagContainer& NewTags)
{
	FManipleWorld& World = GetManipleWorld();
	if (!World.Succeeded(World.Native.squad_set_tags(GetHandle(), ManipleConvert::ToSpan(World.TagsOf(NewTags))))) return false;
	SquadTags = NewTags;
	return true;
}

UManipleFormationAsset* UManipleSquadComponent::GetFormation() const
{
	const FManipleWorld& World = GetManipleWorld();
	return World.AssetOf(World.Native.squad_get(Handle)->formation);
}

TArray<UManipleFormationAsset*> UManipleSquadComponent::GetFormations(bool bSelectableOnly) const
{
	const FManipleWorld& World = GetManipleWorld();
	TArray<UManipleFormationAsset*> Assets;
	const auto Formations = [&](auto Out) { return World.Native.squad_get_formations(Handle, Out); };
	for (const maniple::AvailableFormation& Each : *maniple::list<maniple::AvailableFormation>(Formations))
	{
		UManipleFormationAsset* Asset = World.AssetOf(Each.formation);
		if (Asset && (Each.selectable || !bSelectableOnly)) Assets.Add(Asset);
	}
	return Assets;
}

UManipleFormationAsset* UManipleSquadComponent::FindFormationByTraits(const FGameplayTagQuery& Traits) const
{
	for (UManipleFormationAsset* Asset : GetFormations(true))
	{
		if (Traits.Matches(Asset->Traits)) return Asset;
	}
	return nullptr;
}

// A request that cannot be granted is dropped without a log line, since a client could repeat it without end.
void UManipleSquadComponent::ServerSetFormation_Implementation(UManipleFormationAsset* Formation)
{
	if (GetFormations(true).Contains(Formation) && AllowFormationRequest(Formation)) SetFormation(Formation);
}

// It takes tags rather than a query, whose token stream the server would have to trust.
void UManipleSquadComponent::ServerSetFormationByTraits_Implementation(FGameplayTagContainer Traits)
{
	for (UManipleFormationAsset* Asset : GetFormations(true))
	{
		if (Asset->Traits.HasAll(Traits)) return ServerSetFormation_Implementation(Asset);
	}
}
