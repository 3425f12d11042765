<?php

declare(strict_types=1);

namespace Flow\ETL\Functions\Identity;

use DateTimeImmutable;
use Dom\Node;
use DOMNode;
use Flow\ETL\Foundation\Exception\EvaluationException;
use Flow\ETL\Foundation\Hash\Algorithm;
use Flow\ETL\Foundation\Hash\PhpAlgorithm;
use Flow\ETL\Foundation\RandomValueGenerator;
use Flow\ETL\Functions\Body;
use Flow\ETL\Functions\Parameter;
use Flow\ETL\Functions\RowFunction;
use Flow\ETL\Functions\String\Characters;
use Flow\Types\Type\Logical\UuidType;
use Flow\Types\Type\Native\StringType;
use Flow\Types\Value\Preview;
use Flow\Types\Value\Serialized;
use Flow\Types\Value\Temporal;

/**
 * Hashes and generated ids.
 *
 * @internal
 */
final class Identifiers
{
    private const ULID_DIGITS = '0123456789ABCDEFGHJKMNPQRSTVWXYZ';

    /** Digests a scalar's PHP string form, and `serialize()` of anything else. */
    public static function hash(mixed $value, Algorithm|string $algorithm): RowFunction
    {
        $digest = is_string($algorithm) ? new PhpAlgorithm($algorithm) : $algorithm;

        return RowFunction::typed(
            'hash',
            [$value],
            [Parameter::value],
            static fn(): Body => new Body(new StringType(), static fn(mixed $given): string => $digest->hash(match (
                true
            ) {
                is_bool($given) => $given ? '1' : '',
                is_scalar($given), $given instanceof DOMNode, $given instanceof Node => (new StringType())->cast(
                    $given,
                ),
                default => Serialized::of($given),
            })),
            $digest instanceof PhpAlgorithm
                ? $digest->describe()
                : ['algorithm' => get_debug_type($digest), 'own' => true],
        );
    }

    /** @param array<mixed> $values null counts as a value, and neighbours never run together */
    public static function rowHash(array $values): RowFunction
    {
        return RowFunction::typed(
            'row_hash',
            array_values($values),
            [Parameter::physicalOrNull],
            static fn(): Body => new Body(new StringType(), static fn(mixed ...$row): string => hash(
                'xxh128',
                Serialized::of($row),
            )),
        );
    }

    public static function uuidV4(): RowFunction
    {
        return RowFunction::of(
            'uuid_v4',
            [],
            static fn(): string => self::uuid(random_bytes(16), 4),
            new UuidType(),
            deterministic: false,
        );
    }

    public static function uuidV7(mixed $moment): RowFunction
    {
        return RowFunction::of(
            'uuid_v7',
            [$moment],
            static fn(DateTimeImmutable $moment): string => self::uuid(
                substr(pack('J', self::milliseconds($moment)), 2) . random_bytes(10),
                7,
            ),
            new UuidType(),
            canFail: true,
            deterministic: false,
        );
    }

    /** A new ULID or, given text, that text checked and in upper case. */
    public static function ulid(mixed $value): RowFunction
    {
        if ($value === null) {
            return RowFunction::of('ulid', [], self::newUlid(...), deterministic: false);
        }

        return RowFunction::of(
            'ulid',
            [$value],
            static fn(string $text): string => preg_match('/^[0-7][' . self::ULID_DIGITS . ']{25}$/Di', $text) === 1
                ? strtoupper($text)
                : throw new EvaluationException(Preview::of($text) . ' is not a ULID.'),
            canFail: true,
        );
    }

    public static function randomString(mixed $length, RandomValueGenerator $generator): RowFunction
    {
        return RowFunction::of(
            'random_string',
            [$length],
            static function (int $length) use ($generator): string {
                Characters::checkSize($length);

                return $length < 0
                    ? throw new EvaluationException("The length is {$length}, but cannot be negative.")
                    : $generator->string($length);
            },
            canFail: true,
            deterministic: false,
        );
    }

    /** Stamps the version and the variant of RFC 9562 on 16 bytes. */
    private static function uuid(string $bytes, int $version): string
    {
        $bytes[6] = chr(($version << 4) | (ord($bytes[6]) & 0x0F));
        $bytes[8] = chr(0x80 | (ord($bytes[8]) & 0x3F));

        return $bytes;
    }

    /** 26 digits of five bits: ten for the time and sixteen random ones. */
    private static function newUlid(): string
    {
        $time = self::milliseconds(new DateTimeImmutable());
        $ulid = '';

        for ($shift = 45; $shift >= 0; $shift -= 5) {
            $ulid .= substr(self::ULID_DIGITS, ($time >> $shift) & 31, 1);
        }

        foreach (str_split(random_bytes(16)) as $byte) {
            $ulid .= substr(self::ULID_DIGITS, ord($byte) & 31, 1);
        }

        return $ulid;
    }

    private static function milliseconds(DateTimeImmutable $moment): int
    {
        $micros = Temporal::micros($moment);

        return $micros < 0 || intdiv($micros, 1000) >= (1 << 48)
            ? throw new EvaluationException(
                Preview::of($moment) . ' is outside the years 1970 to 10889, which a UUID can hold.',
            )
            : intdiv($micros, 1000);
    }
}
