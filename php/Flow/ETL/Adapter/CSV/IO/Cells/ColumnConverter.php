<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Spelling\NumberMark;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\Adapter\CSV\IO\Spelling\UnsettledNumber;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Exception\CastingException;
use Flow\Types\Type\Logical\DateTimeType;

/**
 * Turns one column's cells into physical values. A tight loop takes the common spelling of the type
 * and leaves null elsewhere; only those cells get a second, complete look.
 *
 * @internal
 */
final readonly class ColumnConverter
{
    private ColumnKind $kind;
    private IsoTimeReader $times;

    /** @var array<array-key, mixed> the cells that mean null, as keys */
    private array $nullValues;

    /**
     * @param bool $isDeclared whether the user chose the type, so that looser spellings of it are no guess
     * @param bool $hasMarkers whether `NA` and the like are null, as they are in a file with no schema
     */
    public function __construct(
        public Definition $definition,
        private bool $isDeclared,
        private ReadOptions $options,
        private ?Spelling $spelling,
        private bool $hasMarkers,
    ) {
        $type = $definition->type();
        $this->kind = ColumnKind::of($type);
        $this->times = new IsoTimeReader($type instanceof DateTimeType ? $type->zone() : null);
        $this->nullValues = array_flip($options->nullValues);
    }

    /**
     * @param list<string> $cells
     * @param list<int> $absent the rows whose record ended before this column
     * @param list<int> $emptyTexts the rows whose empty cell is an empty string, not a missing value
     * @return array{list<mixed>, list<int>} the values, and the rows whose cell does not fit
     */
    public function convert(array $cells, array $absent, array $emptyTexts): array
    {
        if ($this->kind === ColumnKind::String || $this->kind === ColumnKind::Binary) {
            return $this->texts($cells, $absent, $emptyTexts);
        }

        $isNullable = $this->definition->isNullable();
        $written = $cells;
        $cells = $this->nullValues === [] && $this->arePlain($cells) ? $cells : $this->plain($cells);
        $values = $this->common($cells);
        $misfits = $this->kind === ColumnKind::DateTime && !$this->isDeclared ? $this->unlikeInOffset($cells) : [];

        foreach (array_keys($values, null, true) as $row) {
            $text = \trim($cells[$row], ' ');
            $value = $text === '' ? null : $this->parse($text);

            if ($value !== null) {
                $values[$row] = $value;
            } elseif (!$isNullable || $text !== '' && !$this->isMarker($written[$row])) {
                $misfits[] = $row;
            }
        }

        return [array_values($values), $misfits];
    }

    /**
     * @param list<string> $cells
     * @param list<int> $absent
     * @param list<int> $emptyTexts
     * @return array{list<mixed>, list<int>}
     */
    private function texts(array $cells, array $absent, array $emptyTexts): array
    {
        $isNullable = $this->definition->isNullable();
        $missing = $this->nullValues === []
            ? $absent
            : [
                ...$absent,
                ...array_keys(array_filter($cells, fn(string $cell): bool => isset($this->nullValues[$cell]))),
            ];
        $empty = $isNullable && $this->options->emptyToNull ? array_keys($cells, '', true) : [];
        $nulls = [...($emptyTexts === [] ? $empty : array_diff($empty, $emptyTexts)), ...$missing];
        $cells = $this->options->verbatim ? $cells : Formula::restoreAll($cells);
        $values = $nulls === [] ? $cells : array_values(array_replace($cells, array_fill_keys($nulls, null)));

        return [$values, $isNullable ? [] : $missing];
    }

    /**
     * A zone that is given later treats all cells as it does those of the sample, and so would misplace these.
     *
     * @param list<string> $cells
     * @return list<int>
     */
    private function unlikeInOffset(array $cells): array
    {
        $type = $this->definition->type();

        return array_keys(match (true) {
            $type === DateTimeType::assumedUtc() => Cells::matching('/:\d\d[\d.]*+[Z+-]/', $cells),
            $type === DateTimeType::partlyAssumedUtc(), $this->spelling !== null => [],
            default => Cells::matching('/^ *+\d{4}-\d\d-\d\d[^Z+-]*+$/D', $cells),
        });
    }

    private function isMarker(string $cell): bool
    {
        return $this->hasMarkers && Markers::meanNull(\trim($cell, ' '), $this->kind);
    }

    /** @param list<string> $cells */
    private function arePlain(array $cells): bool
    {
        return (
            $this->spelling === null
            || $this->spelling instanceof UnsettledNumber
            && NumberMark::grep($cells, NumberMark::OpenPoint) === []
        );
    }

    /**
     * @param list<string> $cells
     * @return list<string> in the plain spelling, and empty for null
     */
    private function plain(array $cells): array
    {
        $plain = [];

        foreach ($cells as $cell) {
            $text = \trim($cell, ' ');
            $plain[] = match (true) {
                $text === '', isset($this->nullValues[$text]) => '',
                $this->spelling === null => $text,
                default => $this->spelling->plain($text) ?? Spelling::MISSPELT,
            };
        }

        return $plain;
    }

    /**
     * @param list<string> $cells
     * @return array<int, mixed>
     */
    private function common(array $cells): array
    {
        return (
            match ($this->kind) {
                ColumnKind::Integer => self::integers($cells),
                ColumnKind::Float => $this->floats($cells),
                ColumnKind::Boolean => array_map(Scalars::boolean(...), $cells),
                ColumnKind::Date => $this->times->dates($cells),
                ColumnKind::DateTime => $this->times->dateTimes($cells),
                default => null,
            } ?? array_fill(0, count($cells), null)
        );
    }

    /** @return null|scalar|array<array-key, mixed> */
    private function parse(string $text): int|float|bool|string|array|null
    {
        if (!$this->isDeclared && $this->kind !== ColumnKind::Decimal) {
            $text = Scalars::withoutPlus($text);

            return $this->kind === ColumnKind::Float && Scalars::isLongFraction($text)
                ? null
                : Scalars::of($this->kind, $text);
        }

        if (!$this->isDeclared && preg_match('/^[+-]?0\d/', $text) === 1) {
            return null;
        }

        try {
            return DeclaredCell::physical($this->definition->type(), $text);
        } catch (CastingException) {
            return null;
        }
    }

    /**
     * @param list<string> $cells
     * @return array<int, null|int>
     */
    private static function integers(array $cells): array
    {
        $plain = preg_grep(Scalars::PLAIN_INTEGER, $cells);
        $values = array_fill(0, count($cells), null);

        foreach ($plain === false ? [] : $plain as $row => $cell) {
            $values[$row] = (int) $cell;
        }

        return $values;
    }

    /**
     * @param list<string> $cells
     * @return array<int, null|float>
     */
    private function floats(array $cells): array
    {
        $plain = preg_grep($this->isDeclared ? Scalars::PLAIN_NUMBER : Scalars::SHORT_NUMBER, $cells);
        $values = array_fill(0, count($cells), null);

        foreach ($plain === false ? [] : $plain as $row => $cell) {
            $values[$row] = \floatval($cell);
        }

        return $values;
    }
}
