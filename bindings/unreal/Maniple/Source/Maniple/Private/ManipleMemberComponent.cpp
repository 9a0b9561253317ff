#include "ManipleMemberComponent.h"

#include "ManipleCharacterDriver.h"
#include "ManipleConvert.h"

UManipleMemberComponent::UManipleMemberComponent()
{
	DriverClass = UManipleCharacterDriver::StaticClass();
}

void UManipleMemberComponent::EndPlay(const EEndPlayReason::Type EndPlayReason)
{
	Release();
	Super::EndPlay(EndPlayReason);
}

maniple::Body UManipleMemberComponent::FindBody() const
{
	return GetManipleWorld().FindBody(GetOwner());
}

bool UManipleMemberComponent::EditSettings(TFunctionRef<void(maniple::BodySettings&)> Edit)
{
	FManipleWorld& World = GetManipleWorld();
	const maniple::Body Body = BodyOf(GetOwner());
	if (!Body) return false;
	maniple::BodySettings Edited = *World.Native.body_get_settings(Body);
	Edit(Edited);
	return World.Succeeded(World.Native.body_set_settings(Body, Edited));
}

bool UManipleMemberComponent::SetLimits(float NewRadius, float NewTopSpeed, float NewAcceleration)
{
	const bool bAccepted = EditSettings([=](maniple::BodySettings& Edited)
	{
		Edited.radius = NewRadius;
		Edited.top_speed = NewTopSpeed;
		Edited.acceleration = NewAcceleration;
	});
	if (!bAccepted) return false;
	Radius = NewRadius;
	TopSpeed = NewTopSpeed;
	Acceleration = NewAcceleration;
	return true;
}

bool UManipleMemberComponent::SetPolicy(EManipleMovePolicy MovePolicy, bool bSuspendDriver)
{
	return GetManipleWorld().IsAuthority() && EditSettings([=](maniple::BodySettings& Edited)
	{
		Edited.move_policy = static_cast<maniple::MovePolicy>(MovePolicy);
		Edited.driver_policy = bSuspendDriver ? maniple::DriverPolicy::Suspended : maniple::DriverPolicy::Active;
	});
}

FManipleIntent UManipleMemberComponent::GetIntent() const
{
	FManipleWorld& World = GetManipleWorld();
	FManipleIntent Made;
	if (!World.IsAuthority()) return Made;
	const maniple::Intent Intent = *World.Native.intent_get(FindBody());
	Made.bValid = maniple::has(Intent.flags, maniple::IntentFlags::Valid);
	Made.bShouldMove = maniple::has(Intent.flags, maniple::IntentFlags::ShouldMove);
	Made.bNeedsPath = maniple::has(Intent.flags, maniple::IntentFlags::NeedsPath);
	Made.Location = ManipleConvert::ToUnreal(Intent.location);
	Made.Velocity = ManipleConvert::ToUnreal(Intent.velocity);
	Made.Speed = Intent.speed;
	Made.Facing = ManipleConvert::ToUnreal(Intent.facing);
	Made.PredictionVelocity = ManipleConvert::ToUnreal(Intent.prediction);
	Made.ResponseRatio = Intent.response;
	Made.MovePolicy = static_cast<EManipleMovePolicy>(Intent.move_policy);
	Made.IntentTags = World.ContainerOf(Intent.tags);
	return Made;
}

void UManipleMemberComponent::AfterStep(float DeltaSeconds)
{
	FManipleWorld& World = GetManipleWorld();
	if (!World.IsAuthority() || (!Driver && !IsInGroup())) return;

	const maniple::Body Body = FindBody();
	const maniple::DriverPhase Phase = *World.Native.driver_next_phase(Body);
	// Any other phase releases, since the actor's other member component may have taken the release itself.
	if (Phase != maniple::DriverPhase::Apply) Release();
	if (Phase == maniple::DriverPhase::Activate && IsInGroup())
	{
		UClass* Class = DriverClass.Get();
		UManipleDriver* Offered = Class && !Class->HasAnyClassFlags(CLASS_Abstract) ? NewObject<UManipleDriver>(this, Class) : nullptr;
		if (Offered && Offered->ActivateDriver(GetOwner())) Driver = Offered;
		// The driver may have destroyed its actor, or taken it out of the group.
		if (!World.Native.driver_answer(Body, Driver != nullptr)) Release();
	}
	if (Driver) Driver->ApplyIntent(GetOwner(), GetIntent(), DeltaSeconds);
}

void UManipleMemberComponent::Release()
{
	if (UManipleDriver* Active = Driver)
	{
		Driver = nullptr;
		Active->ReleaseDriver(GetOwner());
	}
}
