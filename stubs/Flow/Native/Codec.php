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

    /** Decoding gives at most 4 MiB a call: pass '' until it gives ''. */
    public function update(string $bytes): string {}

    public function finish(): string {}
}
