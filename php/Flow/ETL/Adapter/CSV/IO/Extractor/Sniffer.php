<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Extractor;

use Flow\ETL\Adapter\CSV\IO\Cells\ColumnType;
use Flow\ETL\Adapter\CSV\IO\Cells\Evidence;
use Flow\ETL\Adapter\CSV\IO\Cells\Typing;
use Flow\ETL\Adapter\CSV\IO\Records\CSVFile;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Spelling\Spelling;
use Flow\ETL\IO\Inference\SampleBudget;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\IO\Table\ColumnUnion;
use Flow\ETL\Values\Cardinality;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Native\StringType;

/** @internal Spends one sampling budget on a source's first files, and tells what they hold. */
final class Sniffer
{
    public readonly SampleBudget $budget;

    /** @var array<array-key, Evidence> by column */
    private array $columns = [];

    /** @var null|array<array-key, ColumnType> chosen when first needed, after the last file */
    private ?array $types = null;

    private bool $hasSemicolons = false;

    private int $files = 0;

    private bool $isComplete = true;

    /** Whether no corrupted record was passed over. */
    private bool $isClean = true;

    private readonly ColumnUnion $union;

    /**
     * @param bool $takesAnyFile whether even files with nothing in common are united
     * @param bool $allowsRejects whether cells that do not fit are set aside
     */
    public function __construct(
        private readonly SchemaInference $inference,
        private readonly Sampler $sampler,
        private readonly ReadOptions $options,
        bool $takesAnyFile = false,
        private readonly bool $allowsRejects = false,
    ) {
        $this->budget = new SampleBudget($inference);
        $this->union = new ColumnUnion($options->header, $options->missingColumnsAsNull, $takesAnyFile);
    }

    public function add(CSVFile $file): void
    {
        $this->files++;

        if ($file->header === []) {
            return;
        }

        // A file that does not belong is refused when it is read, because a filter may yet prune it.
        if ($this->union->obstacle($file, $this->names()) !== null) {
            $this->isComplete = false;

            return;
        }

        if (array_diff($file->header, $this->names()) !== []) {
            // Without a budget of their own, late columns would be typed by few rows or none.
            $this->sample($file, $this->inference->sampleSize, $this->inference->sampleBytes);
        } elseif ($this->budget->hasRoom()) {
            $this->sample(
                $file,
                $this->inference->sampleSize - $this->budget->rows,
                $this->inference->sampleBytes - $this->budget->bytes,
            );
        } else {
            $this->budget->filesWithRows++;
            $this->isComplete = false;
        }
    }

    /**
     * Throws if the file does not belong with those that were added, or brings another column.
     *
     * @param list<string> $constants the columns that the path gives
     */
    public function check(CSVFile $file, array $constants): void
    {
        $this->union->check($file, $this->names(), $constants);
    }

    /** Without columns when all files were empty. */
    public function schema(): Schema
    {
        $definitions = [];

        foreach ($this->types() as $name => $column) {
            $definitions[] = new Definition((string) $name, $column->type, true);
        }

        return new Schema(...$definitions);
    }

    /** @return array<array-key, Spelling> by column */
    public function spellings(): array
    {
        return array_filter(array_map(static fn(ColumnType $column): ?Spelling => $column->spelling, $this->types()));
    }

    /** @return list<string> the columns that are text only for want of a value */
    public function untyped(): array
    {
        return array_values(array_filter(
            $this->inference->allStrings ? [] : $this->names(),
            fn(string $name): bool => (
                $this->columns[$name]->isEmpty()
                && $this->types()[$name]->type instanceof StringType
            ),
        ));
    }

    /** Whether more rows could tell which of two spellings a column has, such as day first or month first. */
    public function hasOpenSpelling(): bool
    {
        return Typing::hasOpenSpelling($this->types(), $this->columns, $this->inference);
    }

    public function evidence(string $column): Evidence
    {
        return $this->columns[$column] ?? new Evidence();
    }

    /** Whether the sample holds all the rows of the files that were added. */
    public function isComplete(): bool
    {
        return $this->isComplete;
    }

    public function typing(): Typing
    {
        return new Typing($this->columns, $this->hasSemicolons);
    }

    /** The rows of the whole source, given how many files and bytes it has. */
    public function rows(int $files, ?int $bytes): Cardinality
    {
        return $this->isComplete && $this->isClean && $this->files === $files
            ? Cardinality::exact($this->budget->rows)
            : $this->budget->estimateRows($bytes);
    }

    /** @return array<array-key, ColumnType> */
    private function types(): array
    {
        if ($this->types === null) {
            if ($this->allowsRejects) {
                $this->columns = array_map(
                    static fn(Evidence $all): Evidence => $all->withoutRejects(),
                    $this->columns,
                );
            }

            $this->types = $this->typing()->types($this->options->formats, $this->inference);
        }

        return $this->types;
    }

    /** @return list<string> */
    private function names(): array
    {
        return array_map(strval(...), array_keys($this->columns));
    }

    private function sample(CSVFile $file, int $rows, int $bytes): void
    {
        $columns = array_map(
            fn(string $name): Evidence => $this->columns[$name] ??= Evidence::of(
                $this->options,
                $name,
                $this->allowsRejects,
            ),
            $file->header,
        );
        $sample = $this->sampler->sample($file, $columns, max($rows, 0), max($bytes, 0));
        $this->hasSemicolons = $this->hasSemicolons || $file->dialect->separator === ';';
        $this->budget->filesWithRows += $sample->rows > 0 ? 1 : 0;
        $this->budget->rows += $sample->rows;
        $this->budget->bytes += $sample->bytes;
        $this->isComplete = $this->isComplete && $sample->complete;
        $this->isClean = $this->isClean && $sample->clean;
    }
}
