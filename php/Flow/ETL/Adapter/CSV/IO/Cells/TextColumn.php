<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\Adapter\CSV\IO\Spelling\UnsettledNumber;
use Flow\ETL\IO\Table\Fault;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;

/** @internal Reads the cells of one column, and words those that do not fit. */
final readonly class TextColumn
{
    private ColumnConverter $converter;

    /** @param null|UntypedColumns $untyped null under a declared schema */
    public function __construct(
        public Definition $definition,
        private bool $isDeclared,
        private ReadOptions $options,
        private ?Spelling $spelling,
        private ?UntypedColumns $untyped,
    ) {
        $this->converter = new ColumnConverter(
            $definition,
            $isDeclared,
            $options,
            $spelling,
            hasMarkers: $untyped !== null,
        );
    }

    /**
     * @param list<string> $cells
     * @param list<int> $absent the rows that have no such cell
     * @param list<int> $emptyTexts the rows whose empty cell is an empty string, not a missing value
     * @return array{list<mixed>, array<int, Fault>} the values, and the faults by row
     */
    public function read(array $cells, array $absent, array $emptyTexts): array
    {
        [$values, $misfits] = $this->converter->convert($cells, $absent, $emptyTexts);
        $first = $this->untyped?->firstValue($this->definition->name(), $cells);
        $faults = $first === null ? [] : [$first => CellFault::firstValue($this->definition, $cells[$first])];

        foreach ($misfits as $row) {
            $faults[$row] ??= $this->fault($cells[$row]);
        }

        return [$values, $faults];
    }

    /** @return ?array{reading: !Shape::ParsingReading|null, spelling: !Shape::ParsingSpelling|null} null if only PHP reads it */
    public function description(): ?array
    {
        $spelling = $this->spelling?->description();

        return (
            $spelling === null && $this->spelling !== null
                ? null
                : ['reading' => NativeCells::reading($this->definition, $this->untyped), 'spelling' => $spelling]
        );
    }

    private function fault(string $cell): Fault
    {
        return match (true) {
            in_array(trim($cell, ' '), ['', ...$this->options->nullValues], true),
            in_array($cell, $this->options->nullValues, true),
                => CellFault::missingValue($this->definition, $cell),
            $this->spelling instanceof UnsettledNumber && $this->spelling->plain($cell) === null
                => CellFault::unsettledNumber($this->definition, $cell),
            $this->isDeclared => CellFault::declaredMisfit($this->definition, $cell),
            default => CellFault::inferredMisfit($this->definition, $cell),
        };
    }
}
