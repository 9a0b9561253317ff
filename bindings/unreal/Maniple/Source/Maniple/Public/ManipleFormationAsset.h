#pragma once

#include "CoreMinimal.h"
#include "Engine/DataAsset.h"
#include "ManipleTypes.h"
#include "ManipleFormationAsset.generated.h"

class UTexture2D;

/** A formation's definition. A world reads it once, when a squad first lists it. */
UCLASS(BlueprintType)
class MANIPLE_API UManipleFormationAsset : public UDataAsset
{
	GENERATED_BODY()

public:
	/** Its stable identity, which no other formation may share. If it is None, the asset's path is used. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Identity")
	FName FormationId;

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Identity")
	FText DisplayName;

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Identity")
	FText Description;

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Identity")
	TSoftObjectPtr<UTexture2D> Icon;

	/** What the formation as a whole is for. Squads select by them. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Selection")
	FGameplayTagContainer Traits;

	/** Unless it is empty, only squads whose tags match can select the formation. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Selection")
	FGameplayTagQuery Condition;

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Selection", meta = (ClampMin = "0"))
	int32 MinUnits = 0;

	/** Zero for no limit. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Selection", meta = (ClampMin = "0"))
	int32 MaxUnits = 0;

	/** Whether all slots face as the pivot does, or each adds its own rotation. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Slots")
	EManipleDirection Direction = EManipleDirection::Automatic;

	/** Makes the slots when none are listed. */
	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Slots")
	FManipleShape Shape;

	UPROPERTY(EditAnywhere, BlueprintReadOnly, Category = "Slots")
	TArray<FManipleSlot> Slots;
};
