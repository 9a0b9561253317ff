#include "ManipleTeamComponent.h"

#include "GameFramework/Actor.h"
#include "GameFramework/Controller.h"
#include "GameFramework/Pawn.h"
#include "ManipleConvert.h"
#include "Net/UnrealNetwork.h"
#include "Perception/AIPerceptionComponent.h"

namespace ManipleTeams
{
/** A pawn's controller, or a controller's pawn. */
static const AActor* PartnerOf(const AActor* Actor)
{
	if (const APawn* Pawn = Cast<APawn>(Actor)) return Pawn->GetController();
	if (const AController* Controller = Cast<AController>(Actor)) return Controller->GetPawn();
	return nullptr;
}

template <class UComponent>
static UComponent* ComponentOf(const AActor* Actor)
{
	return Actor ? Actor->FindComponentByClass<UComponent>() : nullptr;
}
}

UManipleTeamComponent* UManipleTeamComponent::FindFor(const AActor* Actor)
{
	UManipleTeamComponent* Own = ManipleTeams::ComponentOf<UManipleTeamComponent>(Actor);
	return Own ? Own : ManipleTeams::ComponentOf<UManipleTeamComponent>(ManipleTeams::PartnerOf(Actor));
}

void UManipleTeamComponent::RefreshPerception() const
{
	const AActor* const Perceivers[] = {GetOwner(), ManipleTeams::PartnerOf(GetOwner())};
	for (const AActor* Actor : Perceivers)
	{
		if (auto* Perception = ManipleTeams::ComponentOf<UAIPerceptionComponent>(Actor)) Perception->RequestStimuliListenerUpdate();
	}
}

void UManipleTeamComponent::BeginPlay()
{
	Super::BeginPlay();
	Send(BodyOf(GetOwner()), TeamTags, HostileToTags);
}

void UManipleTeamComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	// The body stays when only the component is removed.
	Send(GetManipleWorld().FindBody(GetOwner()), FGameplayTagContainer(), FGameplayTagContainer());
	Super::EndPlay(EndPlayReason);
}

bool UManipleTeamComponent::Send(maniple::Body Body, const FGameplayTagContainer& Teams, const FGameplayTagContainer& HostileTo)
{
	if (!Body) return false;
	FManipleWorld& World = GetManipleWorld();
	const TArray<maniple::Tag> Own = World.TagsOf(Teams);
	const TArray<maniple::Tag> Foes = World.TagsOf(HostileTo);
	return World.Succeeded(World.IsReplica()
		? World.Native.receive_agent(Body, ManipleConvert::ToSpan(Own), ManipleConvert::ToSpan(Foes))
		: World.Native.agent_set(Body, ManipleConvert::ToSpan(Own), ManipleConvert::ToSpan(Foes)));
}

bool UManipleTeamComponent::SetTeams(const FGameplayTagContainer& Teams, const FGameplayTagContainer& HostileTo)
{
	if (!GetManipleWorld().IsAuthority() || !Send(BodyOf(GetOwner()), Teams, HostileTo)) return false;
	// A copy, since a defector passes its own two lists the other way round.
	const FGameplayTagContainer Foes = HostileTo;
	TeamTags = Teams;
	HostileToTags = Foes;
	return true;
}

bool UManipleTeamComponent::JoinTeam(FGameplayTag Team)
{
	FGameplayTagContainer Teams = TeamTags;
	Teams.AddTag(Team);
	return SetTeams(Teams, HostileToTags);
}

bool UManipleTeamComponent::LeaveTeam(FGameplayTag Team)
{
	FGameplayTagContainer Teams = TeamTags;
	Teams.RemoveTag(Team);
	return SetTeams(Teams, HostileToTags);
}

bool UManipleTeamComponent::AddHostileTags(const FGameplayTagContainer& HostileTo)
{
	FGameplayTagContainer Foes = HostileToTags;
	Foes.AppendTags(HostileTo);
	return SetTeams(TeamTags, Foes);
}

bool UManipleTeamComponent::RemoveHostileTags(const FGameplayTagContainer& HostileTo)
{
	FGameplayTagContainer Foes = HostileToTags;
	Foes.RemoveTags(HostileTo);
	return SetTeams(TeamTags, Foes);
}

TEnumAsByte<ETeamAttitude::Type> UManipleTeamComponent::GetAttitudeTowards(const AActor* Target) const
{
	UManipleSubsystem* Subsystem = GetManipleSubsystem();
	if (!Subsystem) return ETeamAttitude::Neutral;
	return Subsystem->GetAttitude(GetOwner(), Target);
}

void UManipleTeamComponent::HandleEvent(const maniple::Event& Event)
{
	if (Event.kind == maniple::EventKind::TeamTagsChanged) OnTeamTagsChanged.Broadcast(GetOwner());
	if (Event.kind == maniple::EventKind::HostileTagsChanged) OnHostileTagsChanged.Broadcast(GetOwner());
}

void UManipleTeamComponent::GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const
{
	Super::GetLifetimeReplicatedProps(OutLifetimeProps);
	DOREPLIFETIME(UManipleTeamComponent, TeamTags);
	DOREPLIFETIME(UManipleTeamComponent, HostileToTags);
}

void UManipleTeamComponent::OnRep_Tags()
{
	Send(BodyOf(GetOwner()), TeamTags, HostileToTags);
}
