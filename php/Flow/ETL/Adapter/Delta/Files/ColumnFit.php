<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\Delta\Files;

use Flow\ETL\Adapter\Delta\Protocol\Field;
use Flow\ETL\Adapter\Delta\Protocol\Metadata;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\IO\Loader\WriteLayout;
use Flow\ETL\Values\Schema;

/**
 * How the columns of some rows go into the files of a table. They match by name, and are never converted with loss.
 *
 * @internal
 */
final readonly class ColumnFit
{
    /** @var list<Field> those in the files. A column that the rows lack is left out, and reads as null */
    public array $body;

    /** What the rows must be cast to first; null if they fit as they are. */
    public ?Schema $cast;

    public function __construct(
        private Metadata $table,
        private Schema $rows,
    ) {
        [$partitions, $body, $cast] = [$table->partitionColumns(), [], []];

        foreach ($rows->all() as $column) {
            $field = $table->fields[$column->name()] ?? throw $this->refusal(
                "it has no column \"{$column->name()}\". Add that with withNewColumns(), or drop it",
            );

            if (!$field->accepts($column->type())) {
                throw $this->refusal(
                    "its column \"{$field->name}\" is {$field
                        ->definition()
                        ->type()
                        ->toString()}, but the rows have {$column->type()->toString()}. Cast the column",
                );
            }

            $cast[] = $field->needsCast($column->type()) ? $field->definition() : $column;
            array_push($body, ...in_array($field->name, $partitions, true) || $field->kind === 'void' ? [] : [$field]);
        }

        foreach ($table->fields as $field) {
            $isPartition = in_array($field->name, $partitions, true);

            if (!$rows->has($field->name) && ($isPartition || !$field->isNullable)) {
                throw $this->refusal(
                    "the rows lack its column \"{$field->name}\", which is "
                    . ($isPartition ? 'a partition column' : 'not nullable')
                    . '. Add it',
                );
            }

            if ($isPartition && ($field->children !== [] || $field->kind === 'binary' || $field->kind === 'float')) {
                throw $this->refusal(
                    "partitions cannot be written for its column \"{$field->name}\", which is {$field->kind}. Partition by another",
                );
            }
        }

        $this->body = $body === []
            ? throw $this->refusal('the rows have no column but partition columns. Add one')
            : $body;
        $this->cast = $cast === $rows->all() ? null : new Schema(...$cast);
    }

    /** Whether files that were written for the one are as good for the other. */
    public function isSame(self $other): bool
    {
        $stored = static fn(self $fit): array => array_map(static fn(Field $field): array => [
            $field->name,
            $field->native(),
        ], [...$fit->table->partitionFields, ...$fit->body]);

        return count($this->body) === count($other->body) && $stored($this) === $stored($other);
    }

    /** @param positive-int $maxRowsPerFile */
    public function layout(int $maxRowsPerFile): WriteLayout
    {
        $names = array_column($this->body, 'name');

        return new WriteLayout(
            array_map($this->rows->indexOf(...), $this->table->partitionColumns()),
            array_map($this->rows->indexOf(...), $names),
            $this->rows->keep(...$names),
            $maxRowsPerFile,
        );
    }

    private function refusal(string $problem): SchemaMismatchException
    {
        return new SchemaMismatchException("Cannot write to the Delta table \"{$this->table->uri}\": {$problem}.");
    }
}
