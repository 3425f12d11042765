<?php

declare(strict_types=1);

namespace Flow\Native;

/**
 * Compresses or decompresses a stream. Damaged or cut-off input throws an Exception with the reason.
 *
 * @internal
 */
class Codec
{
    /** @param 'gzip'|'zstd' $format */
    public static function start(string $format, bool $compress): Codec {}

    /** Decoding gives at most 512 KiB a call: pass '' until it gives ''. The threads share the work of writing gzip. */
    public function update(string $bytes, int $threads): string {}

    public function finish(): string {}

    /** @return ?string null if mbstring must judge the bytes */
    public static function decode(string $encoding, string $bytes): mixed {}
}
