<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\CSV\IO\Cells;

use Closure;
use Flow\ETL\Adapter\CSV\IO\Records\ReadOptions;
use Flow\ETL\Adapter\CSV\IO\Spelling\RegionalDate;
use Flow\ETL\IO\Inference\SchemaInference;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type\Native\StringType;

/** @internal The sampled cells of a format that is not CSV, by column, and how to read each column. */
final class CellSample
{
    /** @var array<array-key, Evidence> */
    private array $columns = [];

    /** @var array<array-key, ColumnType> */
    private array $types = [];

    private bool $pointMayGroup = false;

    private ?UntypedColumns $untyped = null;

    public function __construct(
        private readonly ReadOptions $options,
        private readonly SchemaInference $inference,
        private readonly bool $allowsRejects,
    ) {}

    /**
     * @param list<string> $cells
     * @param null|list<int> $counts how many cells each stands for, if not one
     */
    public function add(string $column, array $cells, ?array $counts = null): void
    {
        $this->evidence($column)->add($cells, $counts);
    }

    /** @return ?array{null_values: list<string>} for a native sampler; null if a date format gives any cell a meaning */
    public function nativeSampling(): ?array
    {
        return (
            $this->options->formats->hasDates()
                ? null
                : ['null_values' => array_map(base64_encode(...), $this->options->nullValues)]
        );
    }

    /**
     * Ends the sample.
     *
     * @param list<string> $names all the columns
     */
    public function settle(array $names): void
    {
        $this->columns = array_combine($names, array_map(fn(string $name): Evidence => $this->evidence(
            $name,
        )->withoutRejects(), $names));
        $typing = new Typing($this->columns);
        $this->types = $typing->types($this->options->formats, $this->inference);
        $this->pointMayGroup = $typing->pointMayGroup();
    }

    /**
     * Says that there is no declared schema, so that markers are null.
     *
     * @param bool $mayWiden whether a column without a value may yet get another type
     * @param null|Closure(): self $sampleAll null for a source that can be read only once
     */
    public function infer(bool $mayWiden, ?Closure $sampleAll): void
    {
        $isOpen = fn(string $name): bool => (
            $this->columns[$name]->isEmpty()
            && $this->types[$name]->type instanceof StringType
        );
        $this->untyped = new UntypedColumns(
            $mayWiden && !$this->inference->allStrings
                ? array_values(array_filter($this->schema()->names(), $isOpen))
                : [],
            $this->options,
            $sampleAll === null ? null : static fn(): Schema => $sampleAll()->schema(),
        );
    }

    /** Whether more rows could tell which of two spellings a column has. */
    public function hasOpenSpelling(): bool
    {
        return Typing::hasOpenSpelling($this->types, $this->columns, $this->inference);
    }

    /** Throws if a setting names none of these columns. */
    public function checkNames(Schema $columns): void
    {
        $this->options->formats->checkNames($columns);
    }

    public function inferred(string $name): TextColumn
    {
        $found = $this->types[$name];

        return new TextColumn(
            new Definition($name, $found->type, true),
            false,
            $this->options,
            $found->spelling,
            $this->untyped,
        );
    }

    public function declared(Definition $column): TextColumn
    {
        $name = $column->name();
        $found = ($this->types[$name] ?? null)?->spelling;
        $spelling = $this->options->formats->forDeclared(new Schema($column))[$name] ?? match (ColumnKind::of(
            $column->type(),
        )) {
            ColumnKind::Integer, ColumnKind::Float, ColumnKind::Decimal => Typing::declaredNumbers(
                $this->evidence($name),
                $this->pointMayGroup,
                prefersPoint: false,
            ),
            ColumnKind::Date, ColumnKind::DateTime => $found instanceof RegionalDate ? $found : null,
            default => null,
        };
        $untyped = $this->untyped === null ? null : new UntypedColumns([], $this->options, null, [$name]);

        return new TextColumn($column, true, $this->options, $spelling, $untyped);
    }

    /** @return !Shape::ParsingRules */
    public function nativeRules(): array
    {
        return NativeCells::rules($this->options, $this->untyped !== null);
    }

    private function evidence(string $column): Evidence
    {
        return $this->columns[$column] ??= Evidence::of($this->options, $column, $this->allowsRejects);
    }

    private function schema(): Schema
    {
        return new Schema(...array_map(
            fn(int|string $name): Definition => new Definition((string) $name, $this->types[$name]->type, true),
            array_keys($this->types),
        ));
    }
}
