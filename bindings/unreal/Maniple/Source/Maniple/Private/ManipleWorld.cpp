#include "ManipleWorld.h"

#include "GameFramework/Actor.h"
#include "Logic/ManipleQueryNodes.h"
#include "ManipleConvert.h"

void FManipleWorld::Create(int32 MaxBodies, int32 MaxTags, bool bAsReplica)
{
	constexpr uint32 BytesPerTagName = 64;
	maniple::Capacities Capacities = maniple::Capacities::defaults(static_cast<uint32>(MaxBodies));
	Capacities.tags = static_cast<uint32>(MaxTags);
	Capacities.tag_name_bytes = Capacities.tags * BytesPerTagName;
	// A query stays with each formation that has a condition, and a role with each pair of tag lists.
	Capacities.queries = Capacities.roles = 512;

	maniple::WorldDesc Desc = maniple::WorldDesc::defaults(maniple::space(maniple::SpacePreset::Unreal), Capacities.bodies);
	Desc.capacities = &Capacities;
	Desc.replica = bAsReplica;
	Desc.slot_tag_root = "Maniple.Slot";

	maniple::Error Failure;
	const maniple::Allocator Allocator{[](size_t Bytes) { return FMemory::Malloc(Bytes); }, [](void* Block) { FMemory::Free(Block); }};
	Native = *maniple::World::create(Desc, &Failure, Allocator);
	bReplica = bAsReplica;
	if (!Native)
	{
		UE_LOG(LogManiple, Error, TEXT("Check MaxBodies and MaxTags. %s"), UTF8_TO_TCHAR(Failure.message));
	}
}

bool FManipleWorld::Succeeded(const maniple::Result<>& Result) const
{
	if (!Result.ok() && Native && Result.code() != maniple::Code::NotAuthority)
	{
		const maniple::Error Failure = *Native.last_error();
		UE_LOG(LogManiple, Warning, TEXT("%s"), UTF8_TO_TCHAR(Failure.message));
	}
	return Result.ok();
}

maniple::Body FManipleWorld::AddBody(const AActor& Actor)
{
	const maniple::Result<maniple::Body> Made = Native.body_create(ManipleConvert::ToPosition(ManipleConvert::FeetOf(Actor)));
	if (Succeeded(Made))
	{
		Bodies.Add(TObjectKey<AActor>(&Actor), *Made);
		Actors.Add(Made->bits, TObjectKey<AActor>(&Actor));
		// A new trail extends back from the leader's facing, so that must be known before the next step.
		const maniple::Pose Pose = ManipleConvert::PoseOf(Actor);
		Succeeded(Native.body_set_position(*Made, Pose.position, Pose.forward));
	}
	return *Made;
}

void FManipleWorld::RemoveBody(const AActor* Actor)
{
	if (const maniple::Body Body = FindBody(Actor))
	{
		Succeeded(Native.body_unbind(Body));
		Bodies.Remove(TObjectKey<AActor>(Actor));
		Actors.Remove(Body.bits);
	}
}

maniple::Body FManipleWorld::FindBody(const AActor* Actor) const
{
	return Bodies.FindRef(TObjectKey<AActor>(Actor));
}

AActor* FManipleWorld::ActorOf(maniple::Body Body) const
{
	return Actors.FindRef(Body.bits).ResolveObjectPtr();
}

void FManipleWorld::SendPositions()
{
	BodyRows.Reset();
	for (auto It = Bodies.CreateIterator(); It; ++It)
	{
		if (const AActor* Actor = It.Key().ResolveObjectPtr())
		{
			BodyRows.Add(FBodyRow{It.Value(), ManipleConvert::FeetOf(*Actor), Actor->GetActorForwardVector()});
			continue;
		}
		// An actor that is destroyed before it begins play never ends play.
		Succeeded(Native.body_unbind(It.Value()));
		Actors.Remove(It.Value().bits);
		It.RemoveCurrent();
	}
	const maniple::Span<const FBodyRow> Rows = ManipleConvert::ToSpan(BodyRows);
	maniple::Positions Batch = Native.defaults<maniple::Positions>();
	Batch.count = static_cast<uint32>(Rows.size());
	Batch.bodies = maniple::column(Rows, &FBodyRow::Body);
	Batch.positions = maniple::vectors(Rows, &FBodyRow::Position);
	Batch.facings = maniple::vectors(Rows, &FBodyRow::Facing);
	Succeeded(Native.bodies_set_positions(Batch));
}

maniple::Result<maniple::Tag> FManipleWorld::TagOf(const FGameplayTag& Tag)
{
	return Native.tag_register(TCHAR_TO_UTF8(*Tag.ToString()));
}

TArray<maniple::Tag> FManipleWorld::TagsOf(const FGameplayTagContainer& Tags)
{
	TArray<maniple::Tag> Found;
	for (const FGameplayTag& Tag : Tags)
	{
		if (!Tag.IsValid()) continue;
		const maniple::Result<maniple::Tag> Registered = TagOf(Tag);
		Succeeded(Registered);
		Found.Add(*Registered);
	}
	return Found;
}

FGameplayTagContainer FManipleWorld::ContainerOf(maniple::Span<const maniple::Tag> Tags)
{
	FGameplayTagContainer Container;
	for (const maniple::Tag Tag : Tags)
	{
		if (Tag == 0) continue;
		char Name[1024];
		if (!KnownTags.Contains(Tag) && Native.tag_get_name(Tag, Name))
		{
			KnownTags.Add(Tag, FGameplayTag::RequestGameplayTag(FName(UTF8_TO_TCHAR(Name)), false));
		}
		Container.AddTag(KnownTags.FindRef(Tag));
	}
	return Container;
}

maniple::Result<maniple::Query> FManipleWorld::CreateQuery(const FGameplayTagQuery& Query)
{
	std::vector<maniple::QueryNode> Nodes;
	if (!Query.IsEmpty())
	{
		FGameplayTagQueryExpression Root;
		Query.GetQueryExpr(Root);
		const auto Lookup = [this](const FGameplayTag& Tag) { return Tag.IsValid() ? std::optional(*TagOf(Tag)) : std::nullopt; };
		ManipleLogic::AppendNodes(Root, Lookup, Nodes);
	}
	return Native.query_create(Nodes);
}

maniple::Result<maniple::Role> FManipleWorld::RoleOf(const FGameplayTagContainer& Required, const FGameplayTagContainer& Preferred)
{
	FRoleRow Wanted{TagsOf(Required), TagsOf(Preferred), {}};
	if (Wanted.Required.IsEmpty() && Wanted.Preferred.IsEmpty()) return maniple::Code::Ok;
	Wanted.Required.Sort();
	Wanted.Preferred.Sort();
	for (const FRoleRow& Row : Roles)
	{
		if (Row.Required == Wanted.Required && Row.Preferred == Wanted.Preferred) return {maniple::Code::Ok, Row.Role};
	}
	const auto Made = Native.role_create(ManipleConvert::ToSpan(Wanted.Required), ManipleConvert::ToSpan(Wanted.Preferred));
	Wanted.Role = *Made;
	if (Made) Roles.Add(Wanted);
	return Made;
}

maniple::Result<maniple::Formation> FManipleWorld::CreateFormation(const UManipleFormationAsset& Asset, maniple::Query Condition)
{
	const FString Id = Asset.FormationId.IsNone() ? Asset.GetPathName() : Asset.FormationId.ToString();
	const FTCHARToUTF8 Utf8Id(*Id);
	const TArray<maniple::Tag> Traits = TagsOf(Asset.Traits);
	maniple::FormationDesc Desc = Native.defaults<maniple::FormationDesc>();
	Desc.id = reinterpret_cast<const char*>(Utf8Id.Get());
	Desc.direction = static_cast<maniple::Direction>(Asset.Direction);
	Desc.min_units = static_cast<uint32>(Asset.MinUnits);
	Desc.max_units = static_cast<uint32>(Asset.MaxUnits);
	Desc.condition = Condition;
	Desc.traits = Traits.GetData();
	Desc.trait_count = static_cast<size_t>(Traits.Num());
	if (Asset.Slots.IsEmpty()) return Native.formation_create_from_shape(Desc, ManipleConvert::ToShape(Asset.Shape));

	TArray<TArray<maniple::Tag>> Tags;
	for (const FManipleSlot& Slot : Asset.Slots) Tags.Add(TagsOf(Slot.SlotTags));
	TArray<maniple::Slot> Slots;
	for (const FManipleSlot& Slot : Asset.Slots)
	{
		const maniple::Span<const maniple::Tag> Own = ManipleConvert::ToSpan(Tags[Slots.Num()]);
		const FVector Angles = FVector(Slot.Rotation.Yaw, Slot.Rotation.Pitch, Slot.Rotation.Roll) * FMath::DegreesToRadians(1.0);
		Slots.Add(maniple::Slot{static_cast<uint32>(Slot.SlotId), Slot.Weight, ManipleConvert::ToVector(Slot.Location),
			ManipleConvert::ToVector(Angles), Own.data(), Own.size()});
	}
	return Native.formation_create(Desc, ManipleConvert::ToSpan(Slots));
}

maniple::Formation FManipleWorld::FormationOf(UManipleFormationAsset* Asset)
{
	const maniple::Formation Known = FindFormation(Asset);
	if (Known || !Asset || !Native) return Known;

	maniple::Result<maniple::Query> Condition = maniple::Code::Ok;
	if (!Asset->Condition.IsEmpty()) Condition = CreateQuery(Asset->Condition);
	const maniple::Result<maniple::Formation> Made = Condition ? CreateFormation(*Asset, *Condition) : Condition.code();
	if (Made)
	{
		Formations.Add(FFormationRow{TStrongObjectPtr<UManipleFormationAsset>(Asset), *Made});
		return *Made;
	}
	const maniple::Error Failure = *Native.last_error();
	UE_LOG(LogManiple, Error, TEXT("%s cannot be used. %s"), *Asset->GetPathName(), UTF8_TO_TCHAR(Failure.message));
	if (*Condition) Succeeded(Native.query_destroy(*Condition));
	return {};
}

TArray<maniple::Formation> FManipleWorld::FormationsOf(const TArray<TObjectPtr<UManipleFormationAsset>>& Assets)
{
	TArray<maniple::Formation> Found;
	for (const TObjectPtr<UManipleFormationAsset>& Asset : Assets)
	{
		if (const maniple::Formation Formation = FormationOf(Asset)) Found.AddUnique(Formation);
	}
	return Found;
}

maniple::Formation FManipleWorld::FindFormation(const UManipleFormationAsset* Asset) const
{
	const FFormationRow* Found = Formations.FindByPredicate([Asset](const FFormationRow& Row) { return Row.Asset.Get() == Asset; });
	return Found ? Found->Formation : maniple::Formation{};
}

UManipleFormationAsset* FManipleWorld::AssetOf(maniple::Formation Formation) const
{
	const FFormationRow* Found = Formations.FindByPredicate([Formation](const FFormationRow& Row) { return Row.Formation == Formation; });
	return Found ? Found->Asset.Get() : nullptr;
}

FManipleSlotView FManipleWorld::ViewOf(const maniple::SlotView& Slot)
{
	const FVector Angles = ManipleConvert::ToUnreal(Slot.rotation) * FMath::RadiansToDegrees(1.0);
	FManipleSlotView View;
	View.Definition.SlotId = static_cast<int32>(Slot.id);
	View.Definition.Weight = Slot.weight;
	View.Definition.SlotTags = ContainerOf(maniple::Span<const maniple::Tag>(Slot.tags, Slot.tag_count));
	View.Definition.Location = ManipleConvert::ToUnreal(Slot.offset);
	View.Definition.Rotation = FRotator(Angles.Y, Angles.X, Angles.Z);
	View.WorldTransform = ManipleConvert::ToTransform(Slot.pose);
	View.NavigationOffset = ManipleConvert::ToUnreal(Slot.navigation_offset);
	View.Status = static_cast<EManipleSlotStatus>(Slot.status);
	View.Occupant = ActorOf(Slot.occupant);
	return View;
}
