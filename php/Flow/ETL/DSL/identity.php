<?php

declare(strict_types=1);

namespace Flow\ETL\DSL;

use DateTimeInterface;
use Flow\ETL\Functions\Conversion\Encodings;
use Flow\ETL\Functions\Identity\HashAlgorithm;
use Flow\ETL\Functions\Identity\Identifiers;
use Flow\ETL\Functions\Identity\NativePHPRandomValueGenerator;
use Flow\ETL\Functions\Identity\RandomValueGenerator;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\ScalarFunction;

function enum_name(mixed $value): RowFunction
{
    return Encodings::enumName($value);
}

function enum_value(mixed $value): RowFunction
{
    return Encodings::enumValue($value);
}

function hash(mixed $value, HashAlgorithm|string $algorithm = 'xxh128'): RowFunction
{
    return Identifiers::hash($value, $algorithm);
}

/** @param array<string, mixed> $options */
function hash_algorithm(string $name = 'xxh128', bool $binary = false, array $options = []): HashAlgorithm
{
    return new HashAlgorithm($name, $binary, $options);
}

function row_hash(ScalarFunction $ref, ScalarFunction ...$refs): RowFunction
{
    return Identifiers::rowHash([$ref, ...$refs]);
}

function uuid_v4(): RowFunction
{
    return Identifiers::uuidV4();
}

function uuid_v7(ScalarFunction|DateTimeInterface $value): RowFunction
{
    return Identifiers::uuidV7($value);
}

/** A new ULID or, given text, that text checked and in upper case. */
function ulid(ScalarFunction|string|null $value = null): RowFunction
{
    return Identifiers::ulid($value);
}

function random_string(
    ScalarFunction|int $length,
    RandomValueGenerator $generator = new NativePHPRandomValueGenerator(),
): RowFunction {
    return Identifiers::randomString($length, $generator);
}
