#pragma once

#include "CoreMinimal.h"
#include "ManipleFormationAsset.h"
#include "UObject/ObjectKey.h"
#include "UObject/StrongObjectPtr.h"

THIRD_PARTY_INCLUDES_START
#include <maniple.hpp>
THIRD_PARTY_INCLUDES_END

class AActor;

MANIPLE_API DECLARE_LOG_CATEGORY_EXTERN(LogManiple, Log, All);

/** The library's world, and which of its bodies, tags, roles and formations stands for what in Unreal. */
class MANIPLE_API FManipleWorld
{
public:
	/** Empty until Create succeeds. Every call on an empty one fails. */
	maniple::World Native;

	void Create(int32 MaxBodies, int32 MaxTags, bool bAsReplica);
	bool IsAuthority() const { return Native && !bReplica; }
	bool IsReplica() const { return Native && bReplica; }

	/** Whether a call succeeded. If not it logs why, unless a client merely tried to change the server's state. */
	bool Succeeded(const maniple::Result<>& Result) const;

	maniple::Body AddBody(const AActor& Actor);
	void RemoveBody(const AActor* Actor);
	maniple::Body FindBody(const AActor* Actor) const;
	AActor* ActorOf(maniple::Body Body) const;
	void SendPositions();

	/** Tags are registered as they are first used, so a large project's dictionary costs nothing. */
	maniple::Result<maniple::Tag> TagOf(const FGameplayTag& Tag);
	/** A tag that does not fit becomes zero, which the call that is given the list refuses. */
	TArray<maniple::Tag> TagsOf(const FGameplayTagContainer& Tags);
	FGameplayTagContainer ContainerOf(maniple::Span<const maniple::Tag> Tags);

	/** The caller destroys the query. An empty one matches nothing, as in Unreal. */
	maniple::Result<maniple::Query> CreateQuery(const FGameplayTagQuery& Query);
	/** Units with the same tags share a role. With no tags it is null. */
	maniple::Result<maniple::Role> RoleOf(const FGameplayTagContainer& Required, const FGameplayTagContainer& Preferred);

	/** Registers the asset if it is new. Null if that fails. */
	maniple::Formation FormationOf(UManipleFormationAsset* Asset);
	/** Leaves out those that are null or cannot be registered, and repeats. */
	TArray<maniple::Formation> FormationsOf(const TArray<TObjectPtr<UManipleFormationAsset>>& Assets);
	maniple::Formation FindFormation(const UManipleFormationAsset* Asset) const;
	UManipleFormationAsset* AssetOf(maniple::Formation Formation) const;

	FManipleSlotView ViewOf(const maniple::SlotView& Slot);

private:
	struct FBodyRow
	{
		maniple::Body Body;
		FVector Position;
		FVector Facing;
	};

	struct FRoleRow
	{
		TArray<maniple::Tag> Required;
		TArray<maniple::Tag> Preferred;
		maniple::Role Role;
	};

	struct FFormationRow
	{
		TStrongObjectPtr<UManipleFormationAsset> Asset;
		maniple::Formation Formation;
	};

	maniple::Result<maniple::Formation> CreateFormation(const UManipleFormationAsset& Asset, maniple::Query Condition);

	bool bReplica = false;
	TMap<TObjectKey<AActor>, maniple::Body> Bodies;
	TMap<uint64, TObjectKey<AActor>> Actors;
	TArray<FBodyRow> BodyRows;
	TMap<maniple::Tag, FGameplayTag> KnownTags;
	TArray<FRoleRow> Roles;
	TArray<FFormationRow> Formations;
};
