<?php

declare(strict_types=1);

namespace Flow\ETL\Adapter\JSON\IO\Records;

use Flow\ETL\Foundation\Memory\Headroom;
use stdClass;

/** @internal Checks a record's text and decodes it, within the limits. */
final class Decoder
{
    /** A shorter record fits in any memory that a run can start with. */
    private const LARGE_BYTES = 64 * 1024;

    /**
     * @param positive-int $maxDepth
     * @return array<array-key, mixed>|Fault|null the members, or null for an object that only its text can describe
     */
    public static function object(string $text, int $maxDepth): array|Fault|null
    {
        if (\strlen($text) > self::LARGE_BYTES && !self::fitsInMemory($text)) {
            return Fault::outOfMemory();
        }

        /** @var mixed $value */
        $value = \json_decode($text, false, $maxDepth + 1);

        if ($value instanceof stdClass) {
            return (array) $value;
        }

        // A name may start with a zero byte in JSON, but not in a PHP object.
        return (
            self::check($text, $maxDepth)
            ?? (ltrim($text, JsonText::SPACE)[0] === '{' ? null : Fault::notAnObject($text))
        );
    }

    /** @param positive-int $maxDepth */
    public static function check(string $text, int $maxDepth): ?Fault
    {
        if (\strlen($text) > self::LARGE_BYTES && !self::fitsInMemory($text)) {
            return Fault::outOfMemory();
        }

        json_decode($text, true, $maxDepth + 1);

        return match (json_last_error()) {
            JSON_ERROR_NONE => null,
            JSON_ERROR_DEPTH => Fault::tooDeep($maxDepth),
            default => Fault::syntax($text, json_last_error_msg()),
        };
    }

    /** Refuses to read on in a record of which this many bytes are held already. */
    public static function assertRoomToGrow(int $held, int $limit): void
    {
        if ($held > $limit) {
            throw Fault::tooLong($limit);
        }

        if ($held > self::LARGE_BYTES && !Headroom::allows(3 * $held)) {
            throw Fault::outOfMemory();
        }
    }

    private static function fitsInMemory(string $text): bool
    {
        $copies = 3 * strlen($text);

        // Brackets and commas inside strings cost nothing, but leaving them out takes time.
        return (
            Headroom::allows($copies + Headroom::jsonTreeBytes($text))
            || Headroom::allows($copies)
            && Headroom::allows($copies + Headroom::jsonTreeBytes(JsonText::outsideStrings($text)))
        );
    }
}
