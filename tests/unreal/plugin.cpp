// The plugin's real sources, played in the stand-in engine.
#include <random>

#include "Logic/ManipleNavigationAnswer.h"
#include "Logic/ManipleQueryNodes.h"
#include "ManipleAIController.h"
#include "ManipleFollowerComponent.h"
#include "ManipleTeamComponent.h"
#include "level.h"

static UManipleUnitComponent* UnitOf(const AActor* Actor) { return Actor->FindComponentByClass<UManipleUnitComponent>(); }
static UCharacterMovementComponent* MovementOf(AActor* Actor) { return Cast<ACharacter>(Actor)->GetCharacterMovement(); }
static FVector Feet(const AActor* Actor) { return Cast<APawn>(Actor)->GetNavAgentLocation(); }

static void CheckFormed(const UManipleSquadComponent* Squad, int32 Units) {
    CHECK(Squad->GetUnits().Num() == Units);
    for (const AActor* Actor : Squad->GetUnits()) {
        FManipleSlotView Slot;
        CHECK(UnitOf(Actor)->GetSlot(Slot) && Slot.Occupant == Actor);
        CHECK_NEAR((Feet(Actor) - Slot.WorldTransform.GetLocation()).Size(), 0, 15);
    }
}

static void ASquadFormsInCentimetresFarFromTheOrigin() {
    FLevel Level, Other;
    UManipleSquadComponent* Squad = Level.SpawnSquad(2);
    auto* Asset = MakeFormation(EManipleShapeKind::Line, 1);
    Asset->Slots = {{7, 1, Tags({L"Slot.Point"}), {200, 0, 0}, {0, 0, 0}}, {3, 1, {}, {-100, 150, 0}, {0, 45, 0}}};
    Asset->Direction = EManipleDirection::PerSlot;
    Squad->InitialFormations = {nullptr, Asset};
    Squad->GetOwner()->SetActorLocationAndRotation(At(1000, 0), {0, 90, 0});
    AActor *Point = Squad->InitialUnits[0], *Wing = Squad->InitialUnits[1];
    UnitOf(Point)->RequiredSlotTags = Tags({L"Slot"});
    std::vector<int32> Order;
    Squad->OnFormationReady.Listen([&](UManipleFormationAsset* Ready) { Order.push_back(Ready == Asset); });
    UnitOf(Point)->OnSlotAssigned.Listen([&](int32 Id) { Order.push_back(Id); });
    // A second world, as in the editor, has the same handles and must not mix with the first.
    UManipleSquadComponent* Stranger = Other.SpawnSquad(3);
    Level.Run(12, [&] { Other.Run(0.01); });

    CHECK(Order == std::vector<int32>({1, 7}));
    CHECK_NEAR((Feet(Point) - At(1000, 200)).Size(), 0, 12);
    CHECK_NEAR((Feet(Wing) - At(850, -100)).Size(), 0, 12);
    CHECK_NEAR(Point->Turn.Yaw, 90, 1);
    CHECK_NEAR(Wing->Turn.Yaw, 135, 1);
    CHECK(!Stranger->AddUnit(Point));
    CheckFormed(Stranger, 3);
    CHECK(!Squad->AddUnit(Level.Spawn()) && Logged(L"needs a Maniple Unit component"));
    Asset = MakeFormation(EManipleShapeKind::Line, 0);
    CHECK(!Squad->AddFormation(Asset) && Logged(L"cannot be used"));
}

static void ReleaseRestoresOnlyWhatIsStillTheDrivers() {
    FLevel Level;
    UManipleSquadComponent* Squad = Level.SpawnSquad(5);
    const auto Units = Squad->InitialUnits;
    Cast<APawn, AActor>(Units[4])->bPlayer = true;
    Level.BeginPlay();
    CHECK(Squad->MarchTo(At(9000, 0), FVector::ZeroVector, 200));
    Level.Run(4);
    for (int32 Index = 0; Index < 4; ++Index) {
        CHECK(MovementOf(Units[Index])->MaxWalkSpeed <= 501 && !MovementOf(Units[Index])->bOrientRotationToMovement);
    }
    CHECK(MovementOf(Units[4])->MaxWalkSpeed == 600 && MovementOf(Units[4])->Velocity.IsNearlyZero());

    MovementOf(Units[0])->MaxWalkSpeed = 123;
    CHECK(UnitOf(Units[0])->LeaveSquad() && UnitOf(Units[1])->SetPolicy(EManipleMovePolicy::ToSlot, true));
    Units[2]->Destroy();
    Level.Run(0.2);
    CHECK(MovementOf(Units[0])->MaxWalkSpeed == 123 && MovementOf(Units[1])->MaxWalkSpeed == 600);
    CHECK(MovementOf(Units[2])->MaxWalkSpeed == 600 && MovementOf(Units[3])->MaxWalkSpeed != 600);
    CHECK(UnitOf(Units[1])->GetSeat() == EManipleSeat::Slot && Squad->GetUnits().Num() == 3);
    Squad->GetOwner()->Destroy();
    Level.Run(0.1);
    CHECK(MovementOf(Units[3])->MaxWalkSpeed == 600 && !Squad->MarchTo(At(0, 0)));
    for (AActor* Unit : Units) CHECK(MovementOf(Unit)->bOrientRotationToMovement && Cast<APawn>(Unit)->bUseControllerRotationYaw);
}

static void AMarchClimbsARampAndNarrowsForADoor() {
    FLevel Level;
    double Edge = 2000;
    UNavigationSystemV1* System = Level.SetGround([&Edge](const FVector& Place) -> std::optional<double> {
        const FVector Local = Place - At(0, 0);
        if (std::abs(Local.Y) > (std::abs(Local.X - 2000) < 200 ? 130 : Edge)) return {};
        return std::clamp(Local.X - 500, 0.0, 2500.0) / 5;
    });
    UManipleSquadComponent* Squad = Level.SpawnSquad(6);
    Squad->InitialShape.Kind = EManipleShapeKind::Line;
    Squad->Navigation.bEnabled = true;
    Squad->Navigation.FilterClass = UNavigationQueryFilter::StaticClass();
    int32 Arrivals = 0;
    Squad->OnArrived.Listen([&] { ++Arrivals; });
    Level.Run(4);
    CHECK(!Squad->MarchTo(At(0, 5000)) && Squad->bPivotFollowsOwner);
    CHECK(Squad->MarchTo(At(4000, 0, 500)));
    Level.Run(45);
    CHECK(Arrivals == 1 && Level.Mesh->LastFilter == UNavigationQueryFilter::StaticClass());
    CheckFormed(Squad, 6);
    for (const AActor* Unit : Squad->GetUnits()) CHECK_NEAR(Feet(Unit).X, At(4000, 0).X, 20);

    Edge = 250;
    System->OnNavigationGenerationFinishedDelegate.Broadcast(Level.Mesh);
    Level.Run(2);
    for (const FManipleSlotView& Slot : Squad->GetSlots()) CHECK(Level.Mesh->Ground(Slot.WorldTransform.GetLocation()));
}

static void ARayKeepsToTheFloorThatItStartsOn() {
    // A ramp rises over a level floor. The ray's far end is given at the floor's height.
    const auto Project = [](const maniple::Position& Point, const maniple::Vector&) {
        return std::optional(maniple::Position{Point[0], Point[1], Point[2] > Point[0] / 4 ? Point[0] / 2 : 0});
    };
    const auto Clear = [](const maniple::Position&, const maniple::Position&) { return std::optional<maniple::Position>(); };
    const maniple::NavigationRequest Ray{5, {600, 0, 300}, {2000, 0, 0}, {50, 50, 200}, maniple::NavigationKind::Ray, 0, 0};
    const maniple::NavigationAnswer Answer = ManipleLogic::AnswerRequest(Ray, Project, Clear);
    CHECK(Answer.ticket == 5 && Answer.success && Answer.point == maniple::Position({2000, 0, 1000}));
}

static void AMemberThatIsCutOffIsHandedToItsController() {
    FLevel Level;
    Level.SetGround([](const FVector& Place) { return std::abs(Place.X - At(-150, 0).X) < 50 ? std::nullopt : std::optional(0.0); });
    UManipleSquadComponent* Squad = Level.SpawnSquad(1);
    auto* Controller = Level.Spawn<AAIController>();
    Controller->Possess(Cast<APawn, AActor>(Squad->InitialUnits[0]));
    Level.Run(5);
    CHECK(Controller->Goal && (*Controller->Goal - At(0, 0)).Size() < 1);
    CHECK(Squad->SetSquadActive(false));
    Level.Run(0.1);
    CHECK(!Controller->Goal);
}

static void AFollowerKeepsItsPlaceUntilItsLeaderGoes() {
    FLevel Level;
    auto* Follower = Level.SpawnCharacter<UManipleFollowerComponent>(At(-500, 0));
    AActor* Leader = Level.Spawn();
    Follower->InitialLeader = Leader;
    Follower->Settings.Pattern = EManiplePattern::FlankLeft;
    int32 Losses = 0, Changes = 0;
    Follower->OnLeaderLost.Listen([&] { ++Losses; });
    Follower->OnLeaderChanged.Listen([&](AActor*) { ++Changes; });
    const auto Stroll = [Leader] { Leader->Place.X += 150 * FLevel::Frame; };
    Level.Run(10, Stroll);
    CHECK(Follower->GetLeader() == Leader && MovementOf(Follower->GetOwner())->MaxWalkSpeed < 200);
    CHECK_NEAR((Feet(Follower->GetOwner()) - (Leader->Place + FVector(-200, -150, 0))).Size(), 0, 20);
    Leader->Destroy();
    Level.Run(0.2);
    CHECK(Losses == 1 && Changes == 2 && !Follower->GetLeader() && !Follower->Follow(Leader));
    CHECK(MovementOf(Follower->GetOwner())->MaxWalkSpeed == 600);
}

static void ConvertedQueriesMatchAsTheEnginesDo() {
    enum class EOld { AnyTagsMatch, AllTagsMatch, NoTagsMatch, AnyExprMatch, AllExprMatch, NoExprMatch };
    CHECK(ManipleLogic::GroupOf(EOld::NoExprMatch) == maniple::QueryKind::None);
    FLevel Level;
    FManipleWorld& World = Level.Maniple->GetManipleWorld();
    std::mt19937 Random(7);
    const TCHAR* const Names[] = {L"A", L"A.B", L"A.B.C", L"A.D", L"E", L""};
    const std::function<FGameplayTagQueryExpression(int32)> Generate = [&](int32 Depth) {
        FGameplayTagQueryExpression Made;
        const auto Type = Random() % 9;
        Made.ExprType = static_cast<EGameplayTagQueryExprType>(Type);
        for (auto Left = Type ? Random() % 3 : 0; Left > 0; --Left) {
            if (Type < 4 || Type > 6) Made.TagSet.Add({Names[Random() % 6]});
            else if (Depth < 3) Made.ExprSet.Add(Generate(Depth + 1));
        }
        return Made;
    };
    for (int32 Case = 0; Case < 2000; ++Case) {
        const FGameplayTagQuery Query{Generate(0)};
        const FGameplayTagContainer Held = Tags({Names[Random() % 6], Names[Random() % 6]});
        const TArray<maniple::Tag> Own = World.TagsOf(Held);
        const maniple::Result<maniple::Query> Made = World.CreateQuery(Query);
        CHECK(Made && *World.Native.query_matches(*Made, {Own.GetData(), static_cast<size_t>(Own.Num())}) == Query.Matches(Held));
        CHECK(World.Native.query_destroy(*Made));
    }
}

static void SlotsCanBeQueriedPreviewedAndDrawn() {
    FLevel Level;
    UManipleSquadComponent* Squad = Level.SpawnSquad(3);
    auto *Box = MakeFormation(EManipleShapeKind::Box, 4), *Line = MakeFormation(EManipleShapeKind::Line, 3);
    Box->MinUnits = Line->MinUnits = 2;
    Line->Condition = {{EGameplayTagQueryExprType::AnyTagsMatch, {}, {{L"Alert"}}}};
    Squad->InitialFormations = {Line, Box};
    Squad->SlotPreviewClass = AController::StaticClass();
    Level.Maniple->bDrawDebug = true;
    const auto Previews = [&] { return std::ranges::count_if(Level.World->Actors, [](AActor* It) { return IsValid(It) && Cast<AController>(It); }); };
    Level.Run(0.2);
    CHECK(Squad->GetFormation() == Box && Previews() == 4 && Level.World->ShapesDrawn > 0 && Squad->QuerySlots({}, true).Num() == 1);
    const auto Front = Squad->QuerySlots({{EGameplayTagQueryExprType::AllTagsMatch, {}, {{L"Maniple.Slot.Front"}}}}, false);
    CHECK(Front.Num() == 2 && Front[0].Definition.Location.X > 0 && Front[0].Definition.SlotTags.HasTag({L"Maniple.Slot.Front"}));
    CHECK(Squad->SetSquadTags(Tags({L"Alert.High"})) && Squad->SetFormation(Line));
    Level.Run(0.1);
    CHECK(Previews() == 3);
    Squad->GetOwner()->Destroy();
    CHECK(Previews() == 0);
}

static void ADefectionRefreshesPerceptionAndReachesClients() {
    FLevel Server(NM_DedicatedServer), Client(NM_Client);
    auto *Guard = Server.SpawnCharacter<UManipleTeamComponent>(), *Spy = Server.SpawnCharacter<UManipleTeamComponent>();
    Guard->TeamTags = Spy->TeamTags = Tags({L"Team.Guard"});
    Guard->HostileToTags = Tags({L"Team.Bandit"});
    auto* Controller = Server.Spawn<AManipleAIController>();
    auto* Perception = AddComponent<UAIPerceptionComponent>(Controller);
    Controller->Possess(Cast<APawn>(Guard->GetOwner()));
    ETeamAttitude::Type& Seen = Perception->Seen[Spy->GetOwner()] = ETeamAttitude::Neutral;
    for (AActor* Actor : {Guard->GetOwner(), Spy->GetOwner()}) Mirror(Actor, Client), Replicate(Actor);
    Server.Run(0.1);
    Client.Run(0.1);
    CHECK(Seen == ETeamAttitude::Friendly && Server.Maniple->GetAttitude(Controller, Server.Spawn()) == ETeamAttitude::Neutral);

    std::string Order;
    for (UManipleTeamComponent* Each : {Spy, TwinOf(Spy)}) Each->OnTeamTagsChanged.Listen([&](AActor*) { Order += "tags "; });
    for (FLevel* Each : {&Server, &Client}) {
        Each->Maniple->OnAttitudeChanged.Listen([&](AActor*) { Order += Seen == ETeamAttitude::Hostile ? "attitude " : "stale "; });
    }
    const int32 Updates = Perception->Updates;
    CHECK(!TwinOf(Spy)->JoinTeam({L"Team.Bandit"}) && !TwinOf(Spy)->TeamTags.HasTag({L"Team.Bandit"}));
    CHECK(Spy->JoinTeam({L"Team.Bandit.Red"}));
    Server.Run(1);
    Replicate(Spy->GetOwner());
    Client.Run(0.1);
    CHECK(Order == "tags attitude tags attitude " && Perception->Updates == Updates + 1);
    CHECK(TwinOf(Guard)->GetAttitudeTowards(TwinOf(Spy)->GetOwner()) == ETeamAttitude::Hostile);
}

class UPickySquad : public UManipleSquadComponent {
    STAND_IN_CLASS(UPickySquad, UManipleSquadComponent, CLASS_None)
    bool AllowFormationRequest_Implementation(UManipleFormationAsset* Formation) override { return !Formation->Traits.HasTag({L"Banned"}); }
};

static void AClientMirrorsASquadAndOnlyItsOwnerSwitchesIt() {
    FLevel Server(NM_ListenServer), Client(NM_Client);
    Server.SetGround([](const FVector& Place) { return std::abs(Place.Y - At(0, 0).Y) < 170 ? std::optional(20.0) : std::nullopt; });
    UManipleSquadComponent* Squad = AddComponent<UPickySquad>(Server.Spawn());
    Squad->InitialUnits = std::exchange(Server.SpawnSquad(4)->InitialUnits, {});
    Squad->InitialShape.Kind = EManipleShapeKind::Line;
    Squad->Navigation.bEnabled = true;
    auto *Column = MakeFormation(EManipleShapeKind::Column, 4, Tags({L"Trait.Fast"})), *Box = MakeFormation(EManipleShapeKind::Box, 4);
    auto* Ring = MakeFormation(EManipleShapeKind::Ring, 4, Tags({L"Banned"}));
    CHECK(Squad->AddFormation(Box) && Squad->AddFormation(Column) && Squad->AddFormation(Ring) && Squad->SetSpread({1.5, 1, 1}));
    for (AActor* Unit : Squad->InitialUnits) Mirror(Unit, Client);
    Mirror(Squad->GetOwner(), Client);
    UManipleSquadComponent* Remote = TwinOf(Squad);
    UManipleFormationAsset* Announced = nullptr;
    Remote->OnFormationChanged.Listen([&](UManipleFormationAsset* Formation) { Announced = Formation; });

    // Units arrive before their squad, and the first time before the client's actors begin play.
    const auto CheckMirrored = [&](UManipleFormationAsset* Expected) {
        Server.Run(3);
        for (AActor* Unit : Squad->InitialUnits) Replicate(Unit);
        Replicate(Squad->GetOwner());
        Client.Run(0.1);
        const TArray<FManipleSlotView> Here = Squad->GetSlots(), There = Remote->GetSlots();
        CHECK(Squad->GetFormation() == Expected && Remote->GetFormation() == Expected && Announced == Expected && There.Num() == 4);
        for (int32 Index = 0; Index < 4; ++Index) {
            CHECK_NEAR((Here[Index].WorldTransform.GetLocation() - There[Index].WorldTransform.GetLocation()).Size(), 0, 0.1);
            CHECK(Here[Index].Status != EManipleSlotStatus::Unprojected && There[Index].Status == Here[Index].Status);
            CHECK(There[Index].Occupant == Here[Index].Occupant->NetTwin && UnitOf(There[Index].Occupant)->GetSquad() == Remote);
            CHECK(MovementOf(There[Index].Occupant)->bOrientRotationToMovement);
        }
    };
    CheckMirrored(nullptr);
    CHECK(!Remote->SetFormation(Box) && !Remote->SetSpread({2, 2, 2}) && !Remote->MarchTo(At(9, 9)) && !Remote->Halt());
    Remote->ServerSetFormation(Box);
    CheckMirrored(nullptr);
    GActorsOwnedByClient = {Remote->GetOwner()};
    Remote->ServerSetFormation(Box);
    CheckMirrored(Box);
    for (auto* Refused : {Ring, MakeFormation(EManipleShapeKind::Fan, 4), Remote->FindFormationByTraits({})}) Remote->ServerSetFormation(Refused);
    CheckMirrored(Box);
    Remote->ServerSetFormationByTraits(Tags({L"Trait"}));
    CheckMirrored(Column);
    Remote->GetOwner()->Destroy();
    CHECK(UnitOf(TwinOf<AActor>(Squad->InitialUnits[0]))->GetSeat() == EManipleSeat::NoSquad);
}

static void AClientSurvivesASquadThatIsEmptyOrComesBack() {
    FLevel Server(NM_DedicatedServer), Client(NM_Client);
    UManipleSquadComponent *Empty = Server.SpawnSquad(0), *Squad = Server.SpawnSquad(1);
    Squad->InitialFormations = {MakeFormation(EManipleShapeKind::Wedge, 3)};
    AActor* Unit = Squad->InitialUnits[0];
    Server.Run(0.1);
    for (AActor* Actor : {Empty->GetOwner(), Squad->GetOwner(), Unit}) Mirror(Actor, Client), Replicate(Actor);
    Client.Run(0.1);
    CHECK(TwinOf(Empty)->GetSlots().IsEmpty() && TwinOf(Squad)->GetSlots().Num() == 3);
    // Each in turn leaves the client's range and returns.
    for (AActor* Actor : {Squad->GetOwner(), Unit}) {
        TwinOf(Actor)->Destroy();
        Client.Run(0.1);
        Mirror(Actor, Client), Replicate(Actor);
        Client.Run(0.1);
        CHECK(TwinOf(Squad)->GetUnits() == TArray<AActor*>{TwinOf(Unit)} && UnitOf(TwinOf(Unit))->GetSeat() == EManipleSeat::Slot);
    }
}

static void ASquadTakesOrdersAfterFollowingAndHandlersMayDestroyActors() {
    FLevel Level;
    UManipleSquadComponent* Squad = Level.SpawnSquad(4);
    AActor *Leader = Level.Spawn(At(1000, 0)), *Doomed = Squad->InitialUnits[0];
    UnitOf(Doomed)->OnSlotAssigned.Listen([Doomed](int32) { Doomed->Destroy(); });
    CHECK(Squad->FollowLeader(Leader, {}));
    Level.Run(12);
    CHECK_NEAR((Squad->GetPivot().GetLocation() - At(800, 0)).Size(), 0, 30);
    CHECK(Squad->MarchTo(At(800, 1000)));
    Level.Run(12);
    CHECK_NEAR((Squad->GetPivot().GetLocation() - At(800, 1000)).Size(), 0, 1);
    CHECK(Squad->FollowOwner());
    Level.Run(10);
    CHECK_NEAR((Squad->GetPivot().GetLocation() - At(0, 0)).Size(), 0, 1);
    CheckFormed(Squad, 3);
}

static void ComponentsOutsideAGameWorldDoNothing() {
    FLevel Level;
    Level.World->Subsystem = nullptr;
    UManipleSquadComponent* Squad = Level.SpawnSquad(1);
    Level.Run(0.1);
    CHECK(!Squad->AddUnit(Squad->InitialUnits[0]) && !Squad->MarchTo(At(0, 0)) && !Squad->SetNavigation({}) && Squad->GetSlots().IsEmpty());
}

int main() {
    ASquadFormsInCentimetresFarFromTheOrigin();
    ReleaseRestoresOnlyWhatIsStillTheDrivers();
    AMarchClimbsARampAndNarrowsForADoor();
    ARayKeepsToTheFloorThatItStartsOn();
    AMemberThatIsCutOffIsHandedToItsController();
    AFollowerKeepsItsPlaceUntilItsLeaderGoes();
    ConvertedQueriesMatchAsTheEnginesDo();
    SlotsCanBeQueriedPreviewedAndDrawn();
    ADefectionRefreshesPerceptionAndReachesClients();
    AClientMirrorsASquadAndOnlyItsOwnerSwitchesIt();
    AClientSurvivesASquadThatIsEmptyOrComesBack();
    ASquadTakesOrdersAfterFollowingAndHandlersMayDestroyActors();
    ComponentsOutsideAGameWorldDoNothing();
}
