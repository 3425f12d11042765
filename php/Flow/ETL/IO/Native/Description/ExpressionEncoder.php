<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native\Description;

use Flow\ETL\Functions\Arrays\Elements;
use Flow\ETL\Functions\Arrays\Field;
use Flow\ETL\Functions\Arrays\OnEach;
use Flow\ETL\Functions\Arrays\Unpack;
use Flow\ETL\Functions\Call;
use Flow\ETL\Functions\Choice\Coalesce;
use Flow\ETL\Functions\Choice\Optional;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Comparison\Comparison;
use Flow\ETL\Functions\Comparison\ComparisonOperator;
use Flow\ETL\Functions\Comparison\InList;
use Flow\ETL\Functions\Comparison\InSet;
use Flow\ETL\Functions\Comparison\Predicate;
use Flow\ETL\Functions\Comparison\PredicateKind;
use Flow\ETL\Functions\Conversion\Cast;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Logic\All;
use Flow\ETL\Functions\Logic\Any;
use Flow\ETL\Functions\Logic\Not;
use Flow\ETL\Functions\Number\Arithmetic;
use Flow\ETL\Functions\Number\NumberInText;
use Flow\ETL\Functions\Number\RoundedDivision;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\StartsWith;
use Flow\ETL\Values\Column\NativeType;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\Native\Shape;
use Flow\Types\Type\Logical\DecimalType;
use Flow\Types\Type\Native\BooleanType;
use Flow\Types\Type\Native\FloatType;

/**
 * Describes a bound expression to the engine.
 *
 * @internal
 */
final class ExpressionEncoder
{
    /** The engine recurses over an expression, also on the small stack of a fiber. */
    private const DEEPEST = 100;

    /**
     * @return !Shape::Expr
     *
     * @throws NoKernel
     */
    public static function encode(ScalarFunction $function, int $depth = 0): array
    {
        if ($depth > self::DEEPEST) {
            throw new NoKernel('the expression is nested more than ' . self::DEEPEST . ' deep');
        }

        $encode =
            /** @return !Shape::Expr */
            static fn(ScalarFunction $child): array => self::encode($child, $depth + 1);
        // Under optional(), a kernel that knows that its text is invalid can give the null itself.
        $invalidAsNull = $function instanceof Optional;
        $function = $function instanceof Optional ? $function->operand : $function;

        if ($function instanceof RowFunction) {
            return KernelEncoder::encode($function, new Operands($function, $encode), $invalidAsNull);
        }

        $operands = array_map($encode, array_values($function->children()));

        return (
            match (true) {
                $function instanceof ColumnReference && $function->index !== null => ['column' => $function->index],
                $function instanceof Literal => LiteralEncoder::encode($function->returns(), $function->physical),
                $function instanceof Comparison => self::comparison($function, $operands),
                $function instanceof Predicate => self::predicate($function, $operands[0]),
                $function instanceof InSet => self::inSet($function, $operands[0]),
                $function instanceof All => ['all' => $operands],
                $function instanceof Any => ['any' => $operands],
                $function instanceof Not => ['not' => $operands[0]],
                $function instanceof StartsWith => ['starts_with' => [$operands[0], $operands[1]]],
                $function instanceof Arithmetic => self::arithmetic($function, $operands),
                $function instanceof RoundedDivision => self::quotient($function, $operands),
                $function instanceof NumberInText => CastEncoder::encode(
                    $function->text->returns(),
                    new FloatType(),
                    $operands[0],
                ),
                $function instanceof Cast => CastEncoder::encode(
                    $function->operand->returns(),
                    $function->type,
                    $operands[0],
                    $invalidAsNull,
                ),
                $function instanceof When => self::when($operands),
                $function instanceof Field => ['nested' => [['field' => $function->position], $operands[0]]],
                $function instanceof Coalesce => ['coalesce' => $operands],
                // A kernel gives a value only where nothing fails, and there these two change nothing.
                $function instanceof Optional, $function instanceof Unpack => $operands[0],
                $function instanceof Call => throw new NoKernel('call() runs PHP code'),
                $function instanceof Elements => ContainerEncoder::elements($function->expand, $operands[0]),
                $function instanceof OnEach => ContainerEncoder::each(
                    $function,
                    $encode($function->function),
                    $operands[0],
                ),
                $function instanceof InList => ContainerEncoder::search(
                    ['contains' => ['null_is_unknown' => true]],
                    Expressions::type($function->list),
                    Expressions::type($function->value),
                    array_reverse($operands),
                ),
                default => null,
            } ?? throw new NoKernel(Expressions::shortName($function) . ' has no native kernel')
        );
    }

    /**
     * @param list<!Shape::Expr> $operands
     *
     * @return !Shape::Expr
     */
    private static function comparison(Comparison $comparison, array $operands): array
    {
        [$left, $right] = $operands;

        return match ($comparison->operator) {
            ComparisonOperator::same => ['same' => [$left, $right]],
            ComparisonOperator::notSame => ['not' => ['same' => [$left, $right]]],
            ComparisonOperator::equals => ['compare' => ['equal', $left, $right]],
            ComparisonOperator::notEquals => ['compare' => ['not_equal', $left, $right]],
            ComparisonOperator::lessThan => ['compare' => ['less', $left, $right]],
            ComparisonOperator::lessThanEqual => ['compare' => ['less_or_equal', $left, $right]],
            ComparisonOperator::greaterThan => ['compare' => ['greater', $left, $right]],
            ComparisonOperator::greaterThanEqual => ['compare' => ['greater_or_equal', $left, $right]],
        };
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr
     */
    private static function predicate(Predicate $predicate, array $operand): array
    {
        if ($predicate->kind === PredicateKind::isNull || $predicate->kind === PredicateKind::isNotNull) {
            return (
                $predicate->kind === PredicateKind::isNull
                    ? ['is_null' => $operand]
                    : ['not' => ['is_null' => $operand]]
            );
        }

        if (Expressions::kind($predicate->operand) !== ColumnKind::Boolean) {
            throw new NoKernel("{$predicate->kind->name}() has a kernel for booleans only");
        }

        return ['same' => [
            $operand,
            LiteralEncoder::encode(new BooleanType(), $predicate->kind === PredicateKind::isTrue),
        ]];
    }

    /**
     * @param !Shape::Expr $operand
     *
     * @return !Shape::Expr
     */
    private static function inSet(InSet $set, array $operand): array
    {
        if (Expressions::kind($set->operand)->isNested()) {
            throw new NoKernel('literal arrays have no native form');
        }

        $type = NativeType::describe($set->operand->returns());

        return [
            'in_set' => [
                ['members' => NativeType::constants($set->members), 'has_null' => $set->hasNull, 'type' => $type],
                $operand,
            ],
        ];
    }

    /**
     * @param list<!Shape::Expr> $operands
     *
     * @return !Shape::Expr
     */
    private static function arithmetic(Arithmetic $arithmetic, array $operands): array
    {
        if ($arithmetic->exact) {
            throw new NoKernel('exact arithmetic on floats has no native kernel');
        }

        return ['arithmetic' => [
            'operator' => $arithmetic->operator->name,
            'left' => $operands[0],
            'right' => $operands[1],
            'result' => NativeType::describe($arithmetic->returns()),
        ]];
    }

    /**
     * @param list<!Shape::Expr> $operands
     *
     * @return !Shape::Expr
     */
    private static function quotient(RoundedDivision $division, array $operands): array
    {
        $scale = $division->constantScale();

        if ($scale === null || $scale < 0 || $scale > DecimalType::MAX_PRECISION) {
            throw new NoKernel('divide() has a kernel for a constant scale up to 38 only');
        }

        return [
            'quotient' => [
                [
                    'scale' => $scale,
                    'rounding' => KernelEncoder::rounding($division->rounding()),
                    'result' => NativeType::describe($division->returns()),
                ],
                $operands[0],
                $operands[1],
            ],
        ];
    }

    /**
     * @param list<!Shape::Expr> $operands the conditions, their results, and the result otherwise
     *
     * @return !Shape::Expr
     */
    private static function when(array $operands): array
    {
        $count = intdiv(count($operands), 2);
        $cases = [];

        for ($case = 0; $case < $count; $case++) {
            $cases[] = [$operands[$case], $operands[$count + $case]];
        }

        return ['when' => [$cases, $operands[2 * $count]]];
    }
}
