<?php

declare(strict_types=1);

namespace Flow\ETL\API\Testing;

use Flow\ETL\API\DataFrame;
use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\IO\Extractor\RowText;
use Flow\ETL\Values\Column\Column;
use Flow\ETL\Values\Column\PhpBackend;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Rows\RowArrays;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/**
 * Words how two frames that fit in memory differ.
 *
 * @internal
 */
final readonly class FrameComparison
{
    private const MOST_SHOWN = 10;

    public function __construct(
        private bool $ignoresOrder,
        private float $delta,
    ) {}

    /**
     * @param DataFrame|Rows|list<array<array-key, mixed>> $expected
     * @return list<string> a line for each
     */
    public function differences(DataFrame|Rows|array $expected, DataFrame|Rows $actual): array
    {
        $actual = $actual instanceof DataFrame ? $actual->fetch() : $actual;
        $expected = $expected instanceof DataFrame ? $expected->fetch() : $expected;
        $lines = is_array($expected)
            ? self::inKeys($expected, $actual->schema())
            : self::inColumns($expected->schema(), $actual->schema());

        if ($lines !== []) {
            return $lines;
        }

        try {
            $expected = is_array($expected)
                ? RowArrays::toRows($expected, $actual->schema()->makeNullable(), new PhpBackend())
                : $expected;
        } catch (ColumnMismatchException $misfit) {
            return ["An expected value does not fit the actual type. {$misfit->getMessage()}"];
        }

        $worded = $this->ignoresOrder ? $this->inAnyOrder($expected, $actual) : $this->inOrder($expected, $actual);
        [$shown, $more] = [[], count($worded) - self::MOST_SHOWN];

        foreach (array_slice($worded, 0, self::MOST_SHOWN) as $line) {
            $shown[] = $line();
        }

        return [
            ...(
                $expected->count() === $actual->count()
                    ? []
                    : ["Expected {$expected->count()} rows, but got {$actual->count()}."]
            ),
            ...$shown,
            ...($more > 0 ? ["And {$more} more."] : []),
        ];
    }

    /**
     * @param list<array<array-key, mixed>> $expected
     * @return list<string>
     */
    private static function inKeys(array $expected, Schema $actual): array
    {
        foreach ($expected as $row => $values) {
            if (
                (array_diff_key($values, $actual->definitions()) + array_diff_key($actual->definitions(), $values))
                !== []
            ) {
                return [sprintf(
                    'Row %d: expected the columns %s, but got %s.',
                    $row,
                    implode(', ', array_keys($values)),
                    implode(', ', $actual->names()),
                )];
            }
        }

        return [];
    }

    /** @return list<string> whether a column is nullable does not count */
    private static function inColumns(Schema $expected, Schema $actual): array
    {
        if ($expected->names() !== $actual->names()) {
            return [sprintf(
                'Expected the columns %s, but got %s.',
                implode(', ', $expected->names()),
                implode(', ', $actual->names()),
            )];
        }

        $lines = array_map(static function (Definition $column) use ($actual): string {
            [$wanted, $found] = [$column->type()->toString(), $actual->get($column->name())->type()->toString()];

            return $wanted === $found ? '' : "Column \"{$column->name()}\": expected {$wanted}, but got {$found}.";
        }, $expected->all());

        return array_values(array_filter($lines));
    }

    /** @return list<callable(): string> only those that are shown are worded */
    private function inOrder(Rows $expected, Rows $actual): array
    {
        [$wanted, $found, $lines] = [self::physicals($expected), self::physicals($actual), []];

        foreach (array_intersect_key($wanted, $found) as $row => $values) {
            foreach ($actual->schema()->names() as $index => $name) {
                if (!$this->same($values[$index], $found[$row][$index])) {
                    $lines[] = static fn(): string => sprintf(
                        'Row %d, column "%s": expected %s, but got %s.',
                        $row,
                        $name,
                        self::text($expected, $row, $name),
                        self::text($actual, $row, $name),
                    );
                }
            }
        }

        return [
            ...$lines,
            ...self::unmatched($expected, array_diff_key($wanted, $found), $actual, array_diff_key($found, $wanted)),
        ];
    }

    /** @return list<callable(): string> */
    private function inAnyOrder(Rows $expected, Rows $actual): array
    {
        [$wanted, $found, $places] = [self::physicals($expected), self::physicals($actual), []];

        // Rows that are the same to the bit pair off by their keys. Only the others are compared each with each.
        foreach ($found as $row => $values) {
            $places[serialize($values)][] = $row;
        }

        $matches = [];

        foreach ($wanted as $row => $values) {
            $key = serialize($values);
            $match = isset($places[$key]) ? array_pop($places[$key]) : null;
            $matches += $match !== null && $this->same($values, $found[$match]) ? [$row => $match] : [];
        }

        [$wanted, $found] = [array_diff_key($wanted, $matches), array_diff_key($found, array_flip($matches))];

        foreach ($wanted as $row => $values) {
            foreach ($found as $other => $candidate) {
                if ($this->same($values, $candidate)) {
                    unset($wanted[$row], $found[$other]);

                    break;
                }
            }
        }

        return self::unmatched($expected, $wanted, $actual, $found);
    }

    /**
     * @param array<int, mixed> $missing by row
     * @param array<int, mixed> $surplus by row
     * @return list<callable(): string>
     */
    private static function unmatched(Rows $expected, array $missing, Rows $actual, array $surplus): array
    {
        return [
            ...array_map(
                static fn(int $row): callable => static fn(): string => (
                    "Missing row {$row}: " . self::text($expected, $row)
                ),
                array_keys($missing),
            ),
            ...array_map(
                static fn(int $row): callable => static fn(): string => (
                    "Unexpected row {$row}: " . self::text($actual, $row)
                ),
                array_keys($surplus),
            ),
        ];
    }

    private function same(mixed $expected, mixed $actual): bool
    {
        if (is_array($expected) && is_array($actual)) {
            return (
                array_keys($expected) === array_keys($actual)
                && !in_array(false, array_map($this->same(...), $expected, $actual), true)
            );
        }

        return (
            $expected === $actual
            || is_float($expected)
            && is_float($actual)
            && (abs($expected - $actual) <= $this->delta || is_nan($expected) && is_nan($actual))
        );
    }

    /** @return array<int, list<mixed>> by row */
    private static function physicals(Rows $rows): array
    {
        $columns = array_map(static fn(Column $column): array => $column->physicals(), $rows->columnList());

        return array_map(
            static fn(int $row): array => array_values(array_column($columns, $row)),
            $rows->isEmpty() ? [] : range(0, $rows->count() - 1),
        );
    }

    private static function text(Rows $rows, int $row, ?string $column = null): string
    {
        $values = $rows->slice($row, 1)->jsonSerialize()[0];

        return RowText::json(
            $column === null ? $values : (is_array($values) ? $values : get_object_vars($values))[$column],
        );
    }
}
