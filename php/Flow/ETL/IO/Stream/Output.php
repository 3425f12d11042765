<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Stream;

use Flow\Filesystem\Stream\Handle;

/**
 * A destination that takes bytes as they come, and cannot take them back.
 *
 * @internal
 */
final class Output
{
    private ?Handle $opened = null;

    /** @param ?Handle $given a stream that the caller owns, and so stays open */
    public function __construct(
        private readonly ?Handle $given,
        private readonly string $path,
    ) {}

    public function finish(): void
    {
        // Even with nothing to say, a named pipe must be opened, or its reader waits for ever.
        $this->write('');
        [$opened, $this->opened] = [$this->opened, null];
        $this->given?->flush();
        $opened?->close();
    }

    public function write(string $bytes): void
    {
        ($this->given ?? ($this->opened ??= Handle::open($this->path, 'wb')))->write($bytes);
    }
}
