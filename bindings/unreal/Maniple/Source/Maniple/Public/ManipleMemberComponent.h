#pragma once

#include "CoreMinimal.h"
#include "ManipleComponent.h"
#include "ManipleDriver.h"
#include "ManipleMemberComponent.generated.h"

/** What units and followers share: a body's limits, its intent and its driver. */
UCLASS(Abstract, ClassGroup = (Maniple))
class MANIPLE_API UManipleMemberComponent : public UManipleComponent
{
	GENERATED_BODY()

public:
	UManipleMemberComponent();

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Maniple", meta = (ClampMin = "0", Units = "cm"))
	float Radius = 42.0f;

	/** In centimetres a second. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Maniple", meta = (ClampMin = "0"))
	float TopSpeed = 500.0f;

	/** How fast the actor can change its velocity, which sets how early it brakes. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Maniple", meta = (ClampMin = "1"))
	float Acceleration = 1200.0f;

	/** With none, read the intent and move the actor yourself. */
	UPROPERTY(EditAnywhere, BlueprintReadWrite, Category = "Maniple")
	TSubclassOf<UManipleDriver> DriverClass;

	UFUNCTION(BlueprintCallable, Category = "Maniple")
	bool SetLimits(float NewRadius, float NewTopSpeed, float NewAcceleration);

	/** A suspended member keeps its slot but its driver is released, so that it can leave to fight. */
	UFUNCTION(BlueprintCallable, BlueprintAuthorityOnly, Category = "Maniple")
	bool SetPolicy(EManipleMovePolicy MovePolicy, bool bSuspendDriver);

	UFUNCTION(BlueprintPure, Category = "Maniple")
	FManipleIntent GetIntent() const;

	virtual void EndPlay(const EEndPlayReason::Type EndPlayReason) override;
	virtual void AfterStep(float DeltaSeconds) override;

protected:
	/** Whether the owner moves with a group through this component, rather than through another. */
	virtual bool IsInGroup() const { return false; }
	maniple::Body FindBody() const;
	/** Reads the body's settings, lets Edit change them, and writes them back. */
	bool EditSettings(TFunctionRef<void(maniple::BodySettings&)> Edit);

private:
	void Release();

	UPROPERTY(Transient)
	TObjectPtr<UManipleDriver> Driver;
};
