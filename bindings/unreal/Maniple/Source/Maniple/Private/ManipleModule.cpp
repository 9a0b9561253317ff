#include "ManipleWorld.h"
#include "Modules/ModuleManager.h"
#include "NativeGameplayTags.h"

DEFINE_LOG_CATEGORY(LogManiple);

// The tags that shapes put on slots, declared so that the editor offers them.
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Maniple_Slot_Front, "Maniple.Slot.Front");
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Maniple_Slot_Back, "Maniple.Slot.Back");
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Maniple_Slot_Left, "Maniple.Slot.Left");
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Maniple_Slot_Right, "Maniple.Slot.Right");
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Maniple_Slot_Center, "Maniple.Slot.Center");
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Maniple_Slot_Inner, "Maniple.Slot.Inner");
UE_DEFINE_GAMEPLAY_TAG_STATIC(TAG_Maniple_Slot_Outer, "Maniple.Slot.Outer");

IMPLEMENT_MODULE(FDefaultModuleImpl, Maniple)
