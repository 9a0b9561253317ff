// A squad's life, units, slots and replication. Its formations and orders have files of their own.
#include "ManipleSquadComponent.h"

#include "Engine/World.h"
#include "GameFramework/Actor.h"
#include "ManipleConvert.h"
#include "ManipleUnitComponent.h"
#include "Net/UnrealNetwork.h"

maniple::Squad UManipleSquadComponent::GetHandle()
{
	FManipleWorld& World = GetManipleWorld();
	if (Handle || !World.IsAuthority() || !GetOwner()) return Handle;

	const TArray<maniple::Formation> Listed = World.FormationsOf(InitialFormations);
	const TArray<maniple::Tag> OwnTags = World.TagsOf(SquadTags);
	maniple::SquadSettings Settings = World.Native.defaults<maniple::SquadSettings>();
	Settings.spread = ManipleConvert::ToVector(Spread);
	Settings.upright = bUpright;
	maniple::SquadDesc Desc = World.Native.defaults<maniple::SquadDesc>();
	Desc.pivot = ManipleConvert::PoseOf(*GetOwner());
	Desc.formations = Listed.GetData();
	Desc.formation_count = static_cast<uint32>(Listed.Num());
	Desc.tags = OwnTags.GetData();
	Desc.tag_count = static_cast<uint32>(OwnTags.Num());
	Desc.settings = &Settings;
	const maniple::Result<maniple::Squad> Made = World.Native.squad_create(Desc);
	if (!World.Succeeded(Made)) return {};

	Handle = *Made;
	GetManipleSubsystem()->SetSquadComponent(Handle, this);
	if (Listed.IsEmpty()) SetShape(InitialShape);
	if (Navigation.bEnabled) SetNavigation(Navigation);
	return Handle;
}

void UManipleSquadComponent::BeginPlay()
{
	Super::BeginPlay();
	OnRep_Replica();
	if (!GetManipleWorld().IsAuthority() || !GetHandle()) return;
	for (const TObjectPtr<AActor>& Unit : InitialUnits) AddUnit(Unit);
}

void UManipleSquadComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	UpdatePreviews(nullptr);
	Forget();
	Super::EndPlay(EndPlayReason);
}

void UManipleSquadComponent::Forget()
{
	FManipleWorld& World = GetManipleWorld();
	if (Handle && World.Native)
	{
		World.Succeeded(World.IsReplica() ? World.Native.receive_squad_removal(Handle) : World.Native.squad_destroy(Handle));
		GetManipleSubsystem()->SetSquadComponent(Handle, nullptr);
	}
	Handle = {};
}

bool UManipleSquadComponent::AddUnit(AActor* Unit)
{
	if (!IsValid(Unit)) return false;
	UManipleUnitComponent* Component = Unit->FindComponentByClass<UManipleUnitComponent>();
	if (!Component)
	{
		UE_LOG(LogManiple, Warning, TEXT("%s needs a Maniple Unit component to join a squad."), *Unit->GetPathName());
	}
	return Component && Component->JoinSquad(this);
}

TArray<AActor*> UManipleSquadComponent::GetUnits() const
{
	const FManipleWorld& World = GetManipleWorld();
	TArray<AActor*> Units;
	const auto Bodies = [&](auto Out) { return World.Native.squad_get_units(Handle, Out); };
	for (const maniple::Body Body : *maniple::list<maniple::Body>(Bodies))
	{
		if (AActor* Actor = World.ActorOf(Body)) Units.Add(Actor);
	}
	return Units;
}

bool UManipleSquadComponent::SetSquadActive(bool bSquadActive)
{
	FManipleWorld& World = GetManipleWorld();
	return World.Succeeded(World.Native.squad_set_active(GetHandle(), bSquadActive));
}

TArray<FManipleSlotView> UManipleSquadComponent::GetSlots() const
{
	return QuerySlots(FGameplayTagQuery(), false);
}

TArray<FManipleSlotView> UManipleSquadComponent::QuerySlots(const FGameplayTagQuery& SlotTags, bool bFreeOnly) const
{
	FManipleWorld& World = GetManipleWorld();
	TArray<FManipleSlotView> Views;
	maniple::SlotQuery Query = maniple::SlotQuery::defaults(ManipleConvert::UnitsPerMetre);
	Query.occupancy = bFreeOnly ? maniple::Occupancy::Free : maniple::Occupancy::Any;
	if (!SlotTags.IsEmpty())
	{
		const maniple::Result<maniple::Query> Made = World.CreateQuery(SlotTags);
		if (!World.Succeeded(Made)) return Views;
		Query.tags = *Made;
	}
	const auto Slots = [&](auto Out) { return World.Native.squad_get_slots(Handle, Query, Out); };
	for (const maniple::SlotView& Slot : *maniple::list<maniple::SlotView>(Slots)) Views.Add(World.ViewOf(Slot));
	if (Query.tags) World.Succeeded(World.Native.query_destroy(Query.tags));
	return Views;
}

bool UManipleSquadComponent::FindSlot(int32 SlotId, FManipleSlotView& Slot) const
{
	FManipleWorld& World = GetManipleWorld();
	const maniple::Result<maniple::SlotView> Found = World.Native.squad_get_slot(Handle, static_cast<uint32>(SlotId));
	if (Found) Slot = World.ViewOf(*Found);
	return Found.ok();
}

void UManipleSquadComponent::HandleEvent(const maniple::Event& Event)
{
	if (Event.squad != Handle) return;
	const FManipleWorld& World = GetManipleWorld();
	if (Event.kind == maniple::EventKind::FormationChanged) OnFormationChanged.Broadcast(World.AssetOf(Event.formation));
	if (Event.kind == maniple::EventKind::FormationReady) OnFormationReady.Broadcast(World.AssetOf(Event.formation));
	if (Event.kind == maniple::EventKind::Arrived) OnArrived.Broadcast();
	if (Event.kind == maniple::EventKind::Blocked) OnBlocked.Broadcast();
	if (Event.kind == maniple::EventKind::Straggler) OnStraggler.Broadcast(World.ActorOf(Event.body));
}

void UManipleSquadComponent::AfterStep(float /*DeltaSeconds*/)
{
	if (Handle && IsServing()) Replica.Capture(GetManipleWorld(), Handle, Navigation.bEnabled);
	if (GetWorld()->GetNetMode() != NM_DedicatedServer) UpdatePreviews(SlotPreviewClass);
}

void UManipleSquadComponent::UpdatePreviews(TSubclassOf<AActor> PreviewClass)
{
	const TArray<FManipleSlotView> Slots = PreviewClass.Get() ? GetSlots() : TArray<FManipleSlotView>();
	for (int32 Index = 0; Index < Previews.Num(); ++Index)
	{
		AActor* Preview = Previews[Index].Get();
		if (Preview && (Index >= Slots.Num() || Preview->GetClass() != PreviewClass.Get())) Preview->Destroy();
	}
	Previews.SetNum(Slots.Num());

	FActorSpawnParameters Parameters;
	Parameters.Owner = GetOwner();
	Parameters.ObjectFlags |= RF_Transient;
	Parameters.SpawnCollisionHandlingOverride = ESpawnActorCollisionHandlingMethod::AlwaysSpawn;
	for (int32 Index = 0; Index < Previews.Num(); ++Index)
	{
		const FVector Location = Slots[Index].WorldTransform.GetLocation();
		const FRotator Rotation = Slots[Index].WorldTransform.Rotator();
		if (AActor* Preview = Previews[Index].Get()) Preview->SetActorLocationAndRotation(Location, Rotation);
		else Previews[Index] = GetWorld()->SpawnActor<AActor>(PreviewClass.Get(), Location, Rotation, Parameters);
	}
}

void UManipleSquadComponent::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UManipleSquadComponent, Replica);
}

void UManipleSquadComponent::OnRep_Replica()
{
	FManipleWorld& World = GetManipleWorld();
	if (!World.IsReplica()) return;
	if (Handle.bits != Replica.Squad) Forget();
	if (Replica.Squad == 0 || !Replica.Apply(World)) return;
	Handle.bits = Replica.Squad;
	GetManipleSubsystem()->SetSquadComponent(Handle, this);
	SquadTags = Replica.SquadTags;
	Spread = Replica.Spread;
	bUpright = Replica.bUpright;
}
