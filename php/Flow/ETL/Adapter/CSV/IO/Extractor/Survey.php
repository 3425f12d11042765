<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\CellKind;
use Flow\ETL\Adapter\CSV\IO\Cells\ColumnType;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;

/** @internal Spends one sampling budget on a source's first files, and tells what they hold. */
final class Survey
{
    /** @var array<array-key, array<string, string>> per column, an example of each kind of cell */
    private array $examples = [];

    private int $files = 0;
    private int $filesWithRows = 0;
    private int $rows = 0;
    private int $bytes = 0;

    /** Whether every record of every file so far was seen and was good. */
    private bool $isExact = true;

    public function __construct(
        private readonly SchemaInference $inference,
        private readonly Sampler $sampler,
    ) {}

    public function add(CSVFile $file): void
    {
        $this->files++;

        if ($file->header === []) {
            return;
        }

        $columns = array_fill_keys($file->header, []);
        $hasNewColumns = array_diff_key($columns, $this->examples) !== [];
        $isAlike = !$hasNewColumns && count($columns) === count($this->examples);

        // A file that does not belong is refused when it is read, because a filter may yet prune it.
        if (!$isAlike && $this->examples !== [] && !$this->inference->unionByName) {
            $this->isExact = false;

            return;
        }

        $this->examples += $columns;

        if ($hasNewColumns) {
            // Without a budget of their own, late columns would be typed by few rows or none.
            $this->sample($file, $this->inference->sampleSize, $this->inference->sampleBytes);
        } elseif ($this->hasBudget()) {
            $this->sample(
                $file,
                $this->inference->sampleSize - $this->rows,
                $this->inference->sampleBytes - $this->bytes,
            );
        } else {
            $this->filesWithRows++;
            $this->isExact = false;
        }
    }

    public function wantsMore(): bool
    {
        return (
            $this->filesWithRows < $this->inference->filesToSniff
            && ($this->inference->unionByName || $this->hasBudget())
        );
    }

    /** Null when all files were empty. */
    public function schema(): ?Schema
    {
        $definitions = [];

        foreach ($this->examples as $name => $examples) {
            $definitions[] = new Definition(
                (string) $name,
                ColumnType::choose(array_keys($examples), $this->inference),
                true,
            );
        }

        return $definitions === [] ? null : new Schema(...$definitions);
    }

    /** The rows of the whole source, given how many files and bytes it has. */
    public function rows(int $files, ?int $bytes): Cardinality
    {
        return match (true) {
            $this->isExact && $this->files === $files => Cardinality::exact($this->rows),
            $bytes === null, $this->bytes === 0 => Cardinality::unknown(),
            default => Cardinality::approximately((int) (($this->rows / $this->bytes) * $bytes)),
        };
    }

    private function hasBudget(): bool
    {
        return $this->rows < $this->inference->sampleSize || $this->bytes < $this->inference->sampleBytes;
    }

    private function sample(CSVFile $file, int $rows, int $bytes): void
    {
        $sample = $this->sampler->sample($file, max($rows, 0), max($bytes, 0));

        foreach ($file->header as $position => $name) {
            $this->examples[$name] += CellKind::examples($sample->cells[$position]);
        }

        $this->filesWithRows += $sample->rows > 0 ? 1 : 0;
        $this->rows += $sample->rows;
        $this->bytes += $sample->bytes;
        $this->isExact = $this->isExact && $sample->complete && $sample->clean;
    }
}
