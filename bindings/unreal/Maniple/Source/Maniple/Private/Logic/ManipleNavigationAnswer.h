// Answers the library's requests from a mesh that can only project points and cast level rays. Z is up.
#pragma once

#include <maniple.hpp>

#include <algorithm>
#include <cmath>
#include <optional>

namespace ManipleLogic
{
/**
 * Project(Point, Extent) gives the nearest point of the mesh, if any. Cast(From, To) gives where a ray is stopped, if it is.
 *
 * A navmesh ray ignores heights, so projecting only its far end could land on another floor. It is walked in strides
 * instead, each no longer than the extent is high, which keeps to any surface up to 45 degrees steep.
 */
template <class FProject, class FCast>
maniple::NavigationAnswer AnswerRequest(const maniple::NavigationRequest& Request, const FProject& Project, const FCast& CastRay)
{
	constexpr double MostStrides = 64;
	maniple::NavigationAnswer Answer{Request.ticket, Request.from, 0, 0};
	const bool bRay = Request.kind == maniple::NavigationKind::Ray;
	if (!bRay && Request.kind != maniple::NavigationKind::Project) return Answer;
	const std::optional<maniple::Position> Start = Project(Request.from, Request.extent);
	if (!Start) return Answer;
	Answer.point = *Start;

	const double X = Request.to[0] - (*Start)[0];
	const double Y = Request.to[1] - (*Start)[1];
	const double Stride = (std::max)(static_cast<double>(Request.extent[2]), 1.0);
	const int Strides = bRay ? static_cast<int>((std::min)(std::ceil(std::hypot(X, Y) / Stride), MostStrides)) : 0;
	for (int Done = 1; Done <= Strides; ++Done)
	{
		const double Part = static_cast<double>(Done) / Strides;
		const maniple::Position Goal{(*Start)[0] + X * Part, (*Start)[1] + Y * Part, Answer.point[2]};
		const std::optional<maniple::Position> Hit = CastRay(Answer.point, Goal);
		const std::optional<maniple::Position> Ground = Project(Hit.value_or(Goal), Request.extent);
		if (Ground) Answer.point = *Ground;
		if (Hit || !Ground) return Answer;
	}
	Answer.success = 1;
	return Answer;
}
}
