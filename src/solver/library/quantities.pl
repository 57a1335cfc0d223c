% Whether the bounds of quantities allow an action's changes. Effects is a list of changes, and of
% if(Condition, Effects) and each(Condition, Effects).
'$fits'(Effects) :- '$changes'(Effects, Changes), '$within_bounds'(Changes).

'$changes'(Effects, Changes) :- findall(Change, '$change'(Effects, Change), Changes).

'$change'([Effect|Effects], Change) :- ( '$own_change'(Effect, Change) ; '$change'(Effects, Change) ).

% What is left to chance is tested only when the effects land.
'$own_change'(Effect, Change) :-
    (   Effect = if(Condition, Effects)
    ->  '$unless_drawn'(once('$holds'(Condition)), fail), '$change'(Effects, Change)
    ;   Effect = each(Condition, Effects)
    ->  '$unless_drawn'('$holds'(Condition), fail), '$change'(Effects, Change)
    ;   Effect = '$reset'(_, _)
    ->  Change = Effect
    ;   Effect =.. [How, Name, Expression],
        '$unless_drawn'(( Amount is Expression, Change =.. [How, Name, Amount] ), Change = unknown(Name))
    ).

'$unless_drawn'(Goal, Otherwise) :-
    catch(Goal, error(npc_error('condition-draws', _), _), Otherwise).
