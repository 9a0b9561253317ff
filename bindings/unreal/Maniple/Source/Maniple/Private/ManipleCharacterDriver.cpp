#include "ManipleCharacterDriver.h"

#include "AIController.h"
#include "GameFramework/Character.h"
#include "GameFramework/CharacterMovementComponent.h"
#include "Navigation/PathFollowingComponent.h"

bool UManipleCharacterDriver::ActivateDriver_Implementation(AActor* Actor)
{
	const ACharacter* Character = Cast<ACharacter>(Actor);
	return Character && Character->GetCharacterMovement() && !Character->IsPlayerControlled();
}

void UManipleCharacterDriver::ApplyIntent_Implementation(AActor* Actor, const FManipleIntent& Intent, float DeltaSeconds)
{
	// Slower than this, in centimetres a second, a member sidesteps into its slot instead of turning to walk there.
	constexpr float SidestepSpeed = 100.0f;
	ACharacter* Character = Cast<ACharacter>(Actor);
	UCharacterMovementComponent* Movement = Character ? Character->GetCharacterMovement() : nullptr;
	if (!Movement) return;
	if (Intent.MovePolicy == EManipleMovePolicy::Free || Character->IsPlayerControlled())
	{
		UManipleCharacterDriver::ReleaseDriver_Implementation(Actor);
		return;
	}

	const bool bOnPathNow = FollowPath(*Character, Intent, DeltaSeconds);
	if (Intent.bShouldMove && !bOnPathNow)
	{
		Movement->MaxWalkSpeed = WalkSpeed.write(Movement->MaxWalkSpeed, Intent.Speed);
		Character->AddMovementInput(Intent.Velocity.GetSafeNormal());
	}
	else
	{
		Movement->MaxWalkSpeed = WalkSpeed.restore(Movement->MaxWalkSpeed);
	}
	if (!bControlRotation) return;

	Movement->bOrientRotationToMovement = OrientToMovement.write(Movement->bOrientRotationToMovement != 0, bOnPathNow);
	Movement->bUseControllerDesiredRotation = ControllerDesiredRotation.write(Movement->bUseControllerDesiredRotation != 0, false);
	Character->bUseControllerRotationYaw = ControllerYaw.write(Character->bUseControllerRotationYaw != 0, false);
	const FVector Facing = Intent.Speed > SidestepSpeed ? Intent.Velocity : Intent.Facing;
	if (!bOnPathNow && !Facing.IsNearlyZero())
	{
		FRotator Rotation = Character->GetActorRotation();
		Rotation.Yaw = FMath::FixedTurn(static_cast<float>(Rotation.Yaw), static_cast<float>(Facing.Rotation().Yaw), TurnRate * DeltaSeconds);
		Character->SetActorRotation(Rotation);
	}
}

void UManipleCharacterDriver::ReleaseDriver_Implementation(AActor* Actor)
{
	ACharacter* Character = Cast<ACharacter>(Actor);
	UCharacterMovementComponent* Movement = Character ? Character->GetCharacterMovement() : nullptr;
	if (!Movement) return;
	StopPath(*Character);
	Movement->MaxWalkSpeed = WalkSpeed.restore(Movement->MaxWalkSpeed);
	Movement->bOrientRotationToMovement = OrientToMovement.restore(Movement->bOrientRotationToMovement != 0);
	Movement->bUseControllerDesiredRotation = ControllerDesiredRotation.restore(Movement->bUseControllerDesiredRotation != 0);
	Character->bUseControllerRotationYaw = ControllerYaw.restore(Character->bUseControllerRotationYaw != 0);
}

bool UManipleCharacterDriver::FollowPath(ACharacter& Character, const FManipleIntent& Intent, float DeltaSeconds)
{
	// A slot moves on, so its path is found again this often.
	constexpr float SecondsBetweenPaths = 1.0f;
	AAIController* Controller = Cast<AAIController>(Character.GetController());
	if (!Controller || !Intent.bNeedsPath)
	{
		StopPath(Character);
		return false;
	}
	SecondsToNextPath -= DeltaSeconds;
	if (SecondsToNextPath <= 0.0f)
	{
		SecondsToNextPath = SecondsBetweenPaths;
		bOnPath = Controller->MoveToLocation(Intent.Location, -1.0f, false, true, true) == EPathFollowingRequestResult::RequestSuccessful;
	}
	bOnPath = bOnPath && Controller->GetMoveStatus() != EPathFollowingStatus::Idle;
	return bOnPath;
}

void UManipleCharacterDriver::StopPath(ACharacter& Character)
{
	if (bOnPath && Character.GetController()) Character.GetController()->StopMovement();
	bOnPath = false;
	SecondsToNextPath = 0.0f;
}
