#include "ManipleComponent.h"

#include "Engine/World.h"

UManipleComponent::UManipleComponent()
{
	SetIsReplicatedByDefault(true);
}

void UManipleComponent::BeginPlay()
{
	// An actor that streams out and in again begins play twice.
	bEnded = false;
	if (UManipleSubsystem* Subsystem = GetManipleSubsystem()) Subsystem->AddComponent(*this);
	Super::BeginPlay();
}

void UManipleComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	if (UManipleSubsystem* Subsystem = GetManipleSubsystem()) Subsystem->RemoveComponent(*this);
	bEnded = true;
	Super::EndPlay(EndPlayReason);
}

UManipleSubsystem* UManipleComponent::GetManipleSubsystem() const
{
	const UWorld* World = GetWorld();
	return World && !bEnded ? World->GetSubsystem<UManipleSubsystem>() : nullptr;
}

FManipleWorld& UManipleComponent::GetManipleWorld() const
{
	static FManipleWorld Empty;
	UManipleSubsystem* Subsystem = GetManipleSubsystem();
	return Subsystem ? Subsystem->GetManipleWorld() : Empty;
}

maniple::Body UManipleComponent::BodyOf(AActor* Actor) const
{
	UManipleSubsystem* Subsystem = GetManipleSubsystem();
	return Subsystem ? Subsystem->BodyOf(Actor) : maniple::Body{};
}

bool UManipleComponent::IsServing() const
{
	return GetManipleWorld().IsAuthority() && GetWorld()->GetNetMode() != NM_Standalone;
}
