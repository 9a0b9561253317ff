// Writes a gameplay tag query as the library's nodes. It names no engine type, so it suits every version's enum.
#pragma once

#include <maniple.hpp>

#include <optional>
#include <vector>

namespace ManipleLogic
{
/** Goes by the enumerators' names. The exact ones exist only in later engines. */
template <class EType>
std::optional<maniple::QueryKind> GroupOf(EType Type)
{
	if (Type == EType::AnyTagsMatch || Type == EType::AnyExprMatch) return maniple::QueryKind::Any;
	if (Type == EType::AllTagsMatch || Type == EType::AllExprMatch) return maniple::QueryKind::All;
	if (Type == EType::NoTagsMatch || Type == EType::NoExprMatch) return maniple::QueryKind::None;
	if constexpr (requires { EType::AnyTagsExactMatch; EType::AllTagsExactMatch; })
	{
		if (Type == EType::AnyTagsExactMatch) return maniple::QueryKind::AnyExact;
		if (Type == EType::AllTagsExactMatch) return maniple::QueryKind::AllExact;
	}
	return std::nullopt;
}

/** TagOf gives nothing for a blank tag. Unreal finds that in no container, and so it becomes an empty "any". */
template <class FExpression, class FTagOf>
void AppendNodes(const FExpression& Expression, const FTagOf& TagOf, std::vector<maniple::QueryNode>& Nodes)
{
	const maniple::QueryNode Any{maniple::QueryKind::Any, 0};
	const maniple::QueryNode End{maniple::QueryKind::End, 0};
	const std::optional<maniple::QueryKind> Group = GroupOf(Expression.ExprType);
	if (!Group)
	{
		Nodes.insert(Nodes.end(), {Any, End});
		return;
	}
	Nodes.push_back({*Group, 0});
	for (const auto& Each : Expression.TagSet)
	{
		const std::optional<maniple::Tag> Tag = TagOf(Each);
		if (Tag) Nodes.push_back({maniple::QueryKind::Tag, *Tag});
		else Nodes.insert(Nodes.end(), {Any, End});
	}
	for (const FExpression& Inner : Expression.ExprSet) AppendNodes(Inner, TagOf, Nodes);
	Nodes.push_back(End);
}
}
