<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Identity;

use Flow\ETL\Foundation\Exception\InvalidLogicException;
use Flow\ETL\Foundation\Hash\HashAlgorithm;
use Flow\ETL\Functions\Literal;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;
use Flow\ETL\Functions\Shorthand;
use Flow\ETL\Values\Rows;
use Flow\ETL\Values\Schema;
use Flow\ETL\Values\Schema\Definition;
use Flow\Types\Value\Floats;

/**
 * What a row adds to `multiset_hash()` or to a dataset hash: the `row_hash()` of a digest of the columns' names and types,
 * and of the values, all in the order of the names.
 *
 * Users keep these hashes to compare runs, so the bytes that go in must stay the same across releases.
 *
 * @internal
 */
final class RowDigest extends Shorthand
{
    /** @param list<Reference> $columns none for all */
    public function __construct(
        private readonly array $columns,
    ) {}

    /** @return list<string> 32 hex digits for each row */
    public static function of(Rows $rows, HashAlgorithm $algorithm): array
    {
        $schema = $rows->schema()->sort();
        $signature = self::signature($schema);
        $columns = array_map(static fn(string $name): array => $rows->column($name)->physicals(), $schema->names());

        return Floats::unrounded(static function () use ($rows, $algorithm, $signature, $columns): array {
            $digests = [];

            for ($row = 0; $row < $rows->count(); $row++) {
                $bytes = \serialize([$signature, ...\array_column($columns, $row)]);
                $digests[] = \substr(\hash($algorithm->value, $bytes), 0, 32);
            }

            return $digests;
        });
    }

    /** The same as an expression, which the engine can compute. */
    public function within(Schema $input): ScalarFunction
    {
        [$named, $sources] = [[], []];

        foreach ($this->columns === []
            ? array_map(ColumnReference::of(...), $input->names())
            : $this->columns as $column) {
            $named[] = new Definition($column->name(), $input->get($column->to())->type());
            $sources[$column->name()] = new ColumnReference($column->to());
        }

        $schema = (new Schema(...$named))->sort();

        return Identifiers::rowHash([
            new Literal(self::signature($schema)),
            ...array_map(static fn(string $name): Reference => $sources[$name], $schema->names()),
        ]);
    }

    public function settle(): never
    {
        throw new InvalidLogicException('multiset_hash() can only be given to aggregate().');
    }

    public function children(): array
    {
        return [];
    }

    public function withChildren(array $children): static
    {
        return $this;
    }

    public function toString(): string
    {
        return $this->columns === []
            ? '*'
            : implode(', ', array_map(static fn(Reference $column): string => $column->to(), $this->columns));
    }

    private static function signature(Schema $schema): string
    {
        return hash(
            'xxh128',
            serialize(array_map(static fn(Definition $column): array => [
                $column->name(),
                $column->type()->toString(),
            ], $schema->all())),
        );
    }
}
