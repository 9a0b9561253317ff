#pragma once

#include "CoreMinimal.h"
#include "ManipleComponent.h"
#include "ManipleTeamComponent.generated.h"

/** Gives an actor teams and hostilities. Put it on the pawn, where clients can see it, or on its controller. */
UCLASS(Blueprintable, ClassGroup = (Maniple), meta = (BlueprintSpawnableComponent))
class MANIPLE_API UManipleTeamComponent : public UManipleComponent
{
	GENERATED_BODY()

public:
	/** Actors that share one of these exact tags are friendly. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, ReplicatedUsing = OnRep_Tags, Category = "Maniple")
	FGameplayTagContainer TeamTags;

	/** It is hostile to these teams and all under them, and they to it. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, ReplicatedUsing = OnRep_Tags, Category = "Maniple")
	FGameplayTagContainer HostileToTags;

	UPROPERTY(BlueprintAssignable, Category = "Maniple")
	FManipleActorSignature OnTeamTagsChanged;

	UPROPERTY(BlueprintAssignable, Category = "Maniple")
	FManipleActorSignature OnHostileTagsChanged;

	/** Replaces both lists in one change. */
	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Maniple", meta = (AutoCreateRefTerm = "Teams,HostileTo"))
	bool SetTeams(const FGameplayTagContainer& Teams, const FGameplayTagContainer& HostileTo);

	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Maniple")
	bool JoinTeam(FGameplayTag Team);

	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Maniple")
	bool LeaveTeam(FGameplayTag Team);

	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Maniple", meta = (AutoCreateRefTerm = "HostileTo"))
	bool AddHostileTags(const FGameplayTagContainer& HostileTo);

	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Maniple", meta = (AutoCreateRefTerm = "HostileTo"))
	bool RemoveHostileTags(const FGameplayTagContainer& HostileTo);

	UFUNCTION(BlueprintPure, Category = "Maniple")
	TEnumAsByte<ETeamAttitude::Type> GetAttitudeTowards(const AActor* Target) const;

	/** The component of the actor, or else of its pawn or its controller. */
	static UManipleTeamComponent* FindFor(const AActor* Actor);

	/** Has the perception of the owner, and of its pawn or controller, judge everyone afresh without forgetting them. */
	void RefreshPerception() const;

	virtual void BeginPlay() override;
	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;
	virtual void GetLifetimeReplicatedProps(TArray<FLifetimeProperty>& OutLifetimeProps) const override;
	virtual void HandleEvent(const maniple::Event& Event) override;

private:
	UFUNCTION()
	void OnRep_Tags();

	/** Tells the library, as the authority or as a replica. */
	bool Send(maniple::Body Body, const FGameplayTagContainer& Teams, const FGameplayTagContainer& HostileTo);
};
