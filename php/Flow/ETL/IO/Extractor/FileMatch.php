<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Extractor;

use Flow\ETL\Foundation\Exception\SchemaMismatchException;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Type\Logical\JsonType;
use Flow\Types\TypeMerger;
use Flow\Types\Types;

/**
 * Fits one file's columns to the schema of its source, or says why they do not fit.
 *
 * @internal
 */
final class FileMatch
{
    /** @param list<string> $names the columns in the file */
    public function __construct(
        private readonly string $path,
        private readonly array $names,
        private readonly Schema $wanted,
        private readonly string $waysOut,
    ) {}

    /** Widens types where nothing is lost. Any other difference is refused only when the file is read, as a filter may prune it. */
    public static function widen(Schema $schema, Schema $other): Schema
    {
        return new Schema(...array_map(static function (Definition $column) use ($other): Definition {
            $theirs = $other->findDefinition($column->name());
            $common = $theirs === null ? null : TypeMerger::common($column->type(), $theirs->type());

            return $theirs === null
            || $common === null
            || $common instanceof JsonType && !$column->type() instanceof JsonType
                ? $column
                : new Definition($column->name(), $common, $column->isNullable() || $theirs->isNullable());
        }, $schema->all()));
    }

    /**
     * @param ?list<string> $expected the columns that the file must have, or null if it may differ
     * @param list<string> $known those that it may have
     */
    public function requireColumns(?array $expected, array $known): void
    {
        $names = $this->names;

        foreach (array_diff($expected ?? [], $names) as $missing) {
            throw $this->mismatch("it lacks the column \"{$missing}\" that the first files have");
        }

        foreach ($expected === null ? [] : array_diff($names, $known) as $extra) {
            throw $this->mismatch("it has a column \"{$extra}\" that the first files lack");
        }

        foreach (array_diff($this->wanted->names(), $names) as $missing) {
            if (!$this->wanted->get($missing)->isNullable()) {
                throw $this->mismatch("it lacks the column \"{$missing}\", which is not nullable");
            }
        }
    }

    public function refuseOtherTypes(Schema $own): void
    {
        foreach ($own->all() as $column) {
            $wanted = $this->wanted->get($column->name())->type();

            if (!Types::equal(TypeMerger::common($wanted, $column->type()) ?? $column->type(), $wanted)) {
                throw $this->mismatch(
                    "its column \"{$column->name()}\" is {$column
                        ->type()
                        ->toString()}, but {$wanted->toString()} in the first files",
                );
            }
        }
    }

    private function mismatch(string $problem): SchemaMismatchException
    {
        return new SchemaMismatchException("Cannot read \"{$this->path}\": {$problem}. {$this->waysOut}");
    }
}
