<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\ColumnMismatchException;
use Flow\ETL\Foundation\Exception\InferredSchemaException;
use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\ColumnKind;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\TypeMerger;
use Flow\Types\Types;
use Generator;

/**
 * One schema for files that store their types. Columns match by name, and types widen where nothing is lost.
 *
 * @internal
 */
final class SchemaUnion
{
    private const WAYS_OUT = 'Take the columns and types of all files with unionByName(), or declare them with withSchema().';

    /** @var array<array-key, Definition> by name */
    private array $columns = [];

    /** @var array<array-key, true> the columns that some file has values for */
    private array $filled = [];

    private bool $hasRows = false;

    /** @param bool $isForced whether types with nothing in common meet in text or json */
    public function __construct(
        private readonly bool $isForced,
    ) {}

    /** A type that does not go with the others is refused only when its file is read, as a filter may prune it. */
    public function add(StoredSchema $file): void
    {
        $filled = $file->filled();

        foreach ($file->rows === 0 ? [] : $this->columns as $name => $column) {
            $this->columns[$name] = $file->schema->has($column->name()) ? $column : $column->makeNullable();
        }

        foreach ($file->schema->all() as $column) {
            $name = $column->name();
            $known = $this->columns[$name] ?? ($this->hasRows ? $column->makeNullable() : $column);
            $isFilled = $filled->has($name);
            $this->columns[$name] = $known->withType(
                ($isFilled ? $this->typeWith($column) : null) ?? $known->type(),
                $known->isNullable() || $column->isNullable(),
            );
            $this->filled += $isFilled ? [$name => true] : [];
        }

        $this->hasRows = $this->hasRows || $file->rows > 0;
    }

    public function schema(): Schema
    {
        return new Schema(...array_values($this->columns));
    }

    /**
     * Throws unless a file can be read in this schema.
     *
     * @param Schema $wanted the columns to read
     * @param ?list<string> $known the columns that it may have, or null for any
     * @param list<string> $typed those that the user has given a type, to which they are cast
     */
    public function check(StoredSchema $file, Schema $wanted, ?array $known, array $typed): void
    {
        foreach ($known === null ? [] : array_diff($file->names, $known) as $extra) {
            throw self::outgrown($file, "it has a column \"{$extra}\" that the first files lack");
        }

        $gap = $file->gap($wanted);

        if ($gap !== null) {
            throw self::outgrown($file, $gap);
        }

        foreach ($file->filled()->gracefulRemove(...$typed)->all() as $column) {
            [$needed, $type] = [$this->typeWith($column), $wanted->get($column->name())->type()];
            $problem = "its column \"{$column->name()}\" is {$column
                ->type()
                ->toString()}, but {$type->toString()} in other files";

            if ($needed === null) {
                throw new SchemaMismatchException(
                    "Cannot read \"{$file->path}\": {$problem}. Declare one type with withSchema(), or read it as text with unionByName().",
                );
            }

            if (!Types::equal($needed, $type) || Types::misordering($needed) !== Types::misordering($type)) {
                throw self::outgrown($file, $problem);
            }
        }
    }

    /**
     * Blames the schema for a value that does not fit it, such as a null in a column that other files require.
     *
     * @param Generator<int, Rows> $cast
     *
     * @return Generator<int, Rows>
     */
    public static function watch(Generator $cast): Generator
    {
        try {
            yield from $cast;
        } catch (ColumnMismatchException $misfit) {
            throw new InferredSchemaException($misfit->getMessage() . ' ' . self::WAYS_OUT, previous: $misfit);
        }
    }

    /** The type for the values so far and those of this column. Null if there is none. */
    private function typeWith(Definition $column): ?Type
    {
        $own = $column->type();
        $known = isset($this->filled[$column->name()]) ? $this->columns[$column->name()]->type() : $own;

        if ($known === $own) {
            return $known;
        }

        if (Types::equal($known, $own)) {
            return Types::bare(Types::merge($known, $own));
        }

        $common = TypeMerger::common($known, $own);
        $isLossless = $common === null
            ? self::fitsText($own, $known) || self::fitsText($known, $own)
            : !$common instanceof JsonType || $known instanceof JsonType || $own instanceof JsonType;

        return $isLossless || $this->isForced ? Types::bare(Types::merge($known, $own)) : null;
    }

    private static function fitsText(Type $type, Type $text): bool
    {
        return $text instanceof StringType && !ColumnKind::of($type)->isNested();
    }

    private static function outgrown(StoredSchema $file, string $problem): InferredSchemaException
    {
        return new InferredSchemaException("Cannot read \"{$file->path}\": {$problem}. " . self::WAYS_OUT);
    }
}
