<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

use Flow\Native\Rows as NativeRows;

/**
 * What a native run asks of PHP. The engine's `Request` lists the kinds and their details.
 *
 * @internal
 */
final class Request
{
    /** @param array<string, mixed> $details */
    public function __construct(
        public readonly string $kind,
        public readonly array $details,
        public readonly ?NativeRows $rows,
        public readonly string $bytes = '',
    ) {}

    public function number(string $name): int
    {
        return (int) $this->details[$name];
    }
}
