<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use DateTimeInterface;
use Flow\ETL\Foundation\Hash\Algorithm;
use Flow\ETL\Foundation\Hash\PhpAlgorithm;
use Flow\ETL\Foundation\NativePHPRandomValueGenerator;
use Flow\ETL\Foundation\RandomValueGenerator;
use Flow\ETL\Functions\Aggregate\MultisetHash;
use Flow\ETL\Functions\AggregateExpression;
use Flow\ETL\Functions\BuiltinFunction;
use Flow\ETL\Functions\Conversion\Encodings;
use Flow\ETL\Functions\Expressions;
use Flow\ETL\Functions\Identity\Identifiers;
use Flow\ETL\Functions\Identity\RowDigest;
use Flow\ETL\Functions\Reference\ColumnReference;
use Flow\ETL\Functions\Reference\Reference;
use Flow\ETL\Functions\ScalarFunction;

/** The name of an enum case. */
function enum_name(mixed $value): BuiltinFunction
{
    return Encodings::enumName($value);
}

/** The value of a backed enum's case. */
function enum_value(mixed $value): BuiltinFunction
{
    return Encodings::enumValue($value);
}

/** The digest of a scalar's text, or of `serialize()` of any other value. */
function hash(mixed $value, Algorithm|string $algorithm = 'xxh128'): BuiltinFunction
{
    return Identifiers::hash($value, $algorithm);
}

/**
 * One of PHP's `hash_algos()` for `hash()`, with options such as a seed.
 *
 * @param array<string, mixed> $options
 */
function hash_algorithm(string $name = 'xxh128', bool $binary = false, array $options = []): PhpAlgorithm
{
    return new PhpAlgorithm($name, $binary, $options);
}

/**
 * One XXH128 digest of several values, among which null counts as one.
 *
 * @param ScalarFunction $ref
 * @param ScalarFunction ...$refs
 */
function row_hash(mixed $ref, mixed ...$refs): BuiltinFunction
{
    return Identifiers::rowHash(\array_map(Expressions::required(...), [$ref, ...$refs]));
}

/** An aggregate: 32 hex digits for these columns, or for all, whatever the order of the rows and of the columns. */
function multiset_hash(string|Reference ...$refs): AggregateExpression
{
    return AggregateExpression::of(
        'multiset_hash',
        new RowDigest(\array_map(ColumnReference::of(...), \array_values($refs))),
        static fn(Reference $column): MultisetHash => new MultisetHash($column),
    )->as('_multiset_hash');
}

/** A new random UUID for each row. */
function uuid_v4(): BuiltinFunction
{
    return Identifiers::uuidV4();
}

/** A new UUID for each row, which sorts by the given moment to the millisecond. */
function uuid_v7(ScalarFunction|DateTimeInterface $value): BuiltinFunction
{
    return Identifiers::uuidV7($value);
}

/** A new ULID or, given text, that text checked and in upper case. */
function ulid(ScalarFunction|string|null $value = null): BuiltinFunction
{
    return Identifiers::ulid($value);
}

/** New random text of that length for each row, by default hexadecimal digits. */
function random_string(
    ScalarFunction|int $length,
    RandomValueGenerator $generator = new NativePHPRandomValueGenerator(),
): BuiltinFunction {
    return Identifiers::randomString($length, $generator);
}
