<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\XML\IO\Columns;

use Flow\ETL\Adapter\CSV\IO\Cells\CellSample;
use Flow\ETL\Adapter\CSV\IO\Cells\NativeCells;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Native\Shape;
use Flow\Types\Type;
use Flow\Types\Type\Logical\ListType;
use Flow\Types\Type\Logical\MapType;
use Flow\Types\Type\Logical\StructureType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Types;

/** @internal How to read each column of a file. */
final readonly class Layout
{
    /**
     * @param array<array-key, Reading> $columns
     * @param !Shape::ParsingRules $rules
     */
    private function __construct(
        private array $columns,
        private bool $isDeclared,
        private array $rules,
    ) {}

    /**
     * @param Schema $declared all the columns, or those of withTypes()
     * @param bool $infersOthers whether the sample gives the rest
     */
    public static function of(Place $row, CellSample $cells, Schema $declared, bool $infersOthers): self
    {
        $columns = $infersOthers ? Reading::inferredFields($row, $cells) : [];

        foreach ($declared->all() as $column) {
            $columns[$column->name()] = Reading::declaredField(
                '',
                $column->name(),
                $column->type(),
                $column->isNullable(),
                $row,
                $cells,
            );
        }

        return new self($columns, !$infersOthers, $cells->nativeRules());
    }

    /** Why the native reader cannot take values of this type, if it cannot. */
    public static function refusal(Type $type): ?string
    {
        $type = Types::bare($type);
        $inner = match (true) {
            $type instanceof ListType => [$type->element()],
            $type instanceof StructureType => $type->elements(),
            $type instanceof MapType && $type->key() instanceof StringType => [$type->value()],
            default => NativeCells::hasParser($type) ? [] : null,
        };

        return $inner === null
            ? "values of type {$type->toString()} have no native parser"
            : array_values(array_filter(array_map(self::refusal(...), $inner)))[0] ?? null;
    }

    public function schema(): Schema
    {
        return new Schema(...array_map(
            fn(int|string $name): Definition => new Definition((string) $name, $this->columns[$name]->type, true),
            array_keys($this->columns),
        ));
    }

    /** The columns of all texts, named by their paths. */
    public function leaves(): Schema
    {
        $leaves = [];

        foreach ($this->row($this->schema())->leaves() as $leaf) {
            $leaves[$leaf->name()] = $leaf;
        }

        return new Schema(...array_values($leaves));
    }

    public function row(Schema $wanted): Reading
    {
        $fields = array_map(fn(Definition $column): Reading => $this->columns[$column->name()], $wanted->definitions());

        return new Reading('', new StructureType([]), false, $this->isDeclared, $fields);
    }

    /** @return list<string> the names that rows may have besides these columns */
    public function skipped(Schema $wanted): array
    {
        return array_map(strval(...), array_keys(array_diff_key($this->columns, $wanted->definitions())));
    }

    /** @return ?array<string, mixed> null if only PHP can read it */
    public function description(Schema $wanted): ?array
    {
        $row = $this->row($wanted);
        $described = $row->description();

        return (
            $described === null
                ? null
                : [
                    'row' => $described,
                    'skipped' => $this->skipped($wanted),
                    'width' => count($row->leaves()),
                    'rules' => $this->rules,
                ]
        );
    }
}
