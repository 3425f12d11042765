<?php

declare(strict_types=1);

namespace Flow\ETL\API\Looking;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\InvalidArgumentException;
use Flow\ETL\Foundation\NearNames;
use Flow\ETL\Functions\Choice\Coalesce;
use Flow\ETL\Functions\Choice\MatchCondition;
use Flow\ETL\Functions\Choice\When;
use Flow\ETL\Functions\Join\Equality;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Path;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\String\Text;
use Flow\ETL\Planning\Logical\Temporary;
use Flow\ETL\Values\Join\JoinType;
use Flow\ETL\Values\Schema;

/**
 * `diff()`: a full join on the keys, without the rows in which all else is equal.
 *
 * @internal
 */
final class Difference
{
    private const IN_FIRST = '<in first>';
    private const IN_OTHER = '<in other>';
    private const CHANGED = '<changed>';

    /** @param list<string> $keys */
    public static function of(
        DataFrame $first,
        DataFrame $other,
        Schema $columns,
        Schema $others,
        array $keys,
    ): DataFrame {
        $paths = array_unique(array_diff($keys, $columns->names()));
        $reads = array_map(static fn(string $path): ScalarFunction => Path::read($path, $columns), $paths);
        self::requireSameNames($columns->names(), $others->names());

        foreach ($paths as $position => $path) {
            $first = $first->withColumn($path, $reads[$position]);
            $other = $other->withColumn($path, Path::read($path, $others));
        }

        $compared = array_values(array_diff($columns->names(), $keys));
        $taken = [...$columns->names(), ...$paths];
        $free = static function (string $name) use (&$taken): string {
            return $taken[] = Temporary::name($name, $taken);
        };
        [$change, $changed, $pairs, $renamed, $names] = [$free('change'), $free('columns'), [], $keys, []];

        foreach ($compared as $name) {
            $twin = $free("{$name}_other");
            array_push($pairs, $name, $twin);
            $renamed[] = new ColumnReference($name, $twin);
            $names[] = self::when(self::differ(new ColumnReference($name), new ColumnReference($twin)), $name);
        }

        [$isAdded, $isRemoved] = [
            (new ColumnReference(self::IN_FIRST))->isNull(),
            (new ColumnReference(self::IN_OTHER))->isNull(),
        ];
        $hasPair = $isAdded->or($isRemoved)->isFalse();

        return $first
            ->withColumn(self::IN_FIRST, new Literal(true))
            ->join(
                $other->select($renamed)->withColumn(self::IN_OTHER, new Literal(true)),
                array_map(static fn(string $key): Equality => new Equality($key, $key, isNullSafe: true), $keys),
                JoinType::full,
            )
            ->withColumn(self::CHANGED, self::when($hasPair, $names === [] ? '' : Text::join(', ', $names)))
            ->filter(new Coalesce((new ColumnReference(self::CHANGED))->notEquals(''), true))
            ->withColumn($change, When::of([
                new MatchCondition($isAdded, new Literal('added')),
                new MatchCondition($isRemoved, new Literal('removed')),
            ], 'changed'))
            ->select([...$keys, $change, new ColumnReference(self::CHANGED, $changed), ...$pairs]);
    }

    /** Values compare as in `equals()`, so 10.00 is 10.0000, and null equals only null. */
    private static function differ(ColumnReference $value, ColumnReference $other): ScalarFunction
    {
        return new Coalesce($value->notEquals($other), $value->isNotNull()->or($other->isNotNull()));
    }

    private static function when(ScalarFunction $condition, ScalarFunction|string $then): ScalarFunction
    {
        return When::of([new MatchCondition($condition, is_string($then) ? new Literal($then) : $then)], null);
    }

    /**
     * @param list<string> $first
     * @param list<string> $other
     */
    private static function requireSameNames(array $first, array $other): void
    {
        $sides = [
            'first' => array_values(array_diff($first, $other)),
            'other' => array_values(array_diff($other, $first)),
        ];

        foreach (array_filter($sides) as $side => $names) {
            $near = NearNames::similar($names[0], $sides['other'] === $names ? [] : $sides['other']);

            throw new InvalidArgumentException(sprintf(
                'diff() needs the same columns in both frames, but only the %s has "%s".%s Line them up with select() or rename().',
                $side,
                implode('", "', $names),
                $near === [] ? '' : " Did you mean \"{$near[0]}\"?",
            ));
        }
    }
}
