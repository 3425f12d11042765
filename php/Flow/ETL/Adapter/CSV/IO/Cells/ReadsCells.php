<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\IO\Inference\SchemaInference;

/** @internal Gives the reader of another format the rules and the settings of CSV's cells. */
trait ReadsCells
{
    use CellSettings;

    private ?ReadOptions $cellOptions = null;

    protected function options(): ReadOptions
    {
        return $this->cellOptions ?? new ReadOptions(verbatim: true);
    }

    private function cellSample(SchemaInference $inference, bool $allowsRejects): CellSample
    {
        return new CellSample($this->options(), $inference, $allowsRejects);
    }

    private function set(mixed ...$changes): self
    {
        $this->cellOptions = $this->options()->with(...$changes);

        return $this;
    }
}
