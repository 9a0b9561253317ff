#pragma once

#include "CoreMinimal.h"
#include "Components/ActorComponent.h"
#include "ManipleSubsystem.h"
#include "ManipleComponent.generated.h"

DECLARE_DYNAMIC_MULTICAST_DELEGATE(FManipleSignature);

/** What all of Maniple's components share: they replicate, and the subsystem calls them in place of a tick. */
UCLASS(Abstract, ClassGroup = (Maniple))
class MANIPLE_API UManipleComponent : public UActorComponent
{
	GENERATED_BODY()

public:
	UManipleComponent();

	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;

	virtual void BeforeStep() {}
	virtual void AfterStep(float /*DeltaSeconds*/) {}
	/** An event of this component's squad, or of its owner's body. */
	virtual void HandleEvent(const maniple::Event& /*Event*/) {}

protected:
	/** Null outside a game world, and once the component has ended play. */
	UManipleSubsystem* GetManipleSubsystem() const;
	/** An empty world whenever there is no subsystem, so that calls fail instead of crashing. */
	FManipleWorld& GetManipleWorld() const;
	/** Makes the body if need be, so it does not matter which component begins play first. */
	maniple::Body BodyOf(AActor* Actor) const;
	/** Whether this is a server with a network to replicate over. */
	bool IsServing() const;

private:
	bool bEnded = false;
};
