<?php

declare(strict_types=1);

namespace Flow\Tests\Support;

use Closure;
use Flow\Filesystem\Path;
use Flow\Filesystem\Store\StoreProvider;

/** The local filesystem, with a record of its listings and changes, and a hook that runs before each. */
final class WatchedFilesystem extends ForwardingFilesystem implements StoreProvider
{
    /** @var list<array{string, string}> the method, and the path that it lists or changes */
    public array $steps = [];

    public function __construct(
        private readonly ?Closure $before = null,
    ) {
        parent::__construct();
    }

    public function locate(Path $path): array
    {
        return [
            new WatchedDisk(function (string $method, string $path): void {
                $this->steps[] = [$method, $path];
                $this->before?->__invoke($method, $path);
            }),
            $path,
        ];
    }

    /** @return list<string> */
    public function pathsOf(string $method): array
    {
        return array_column(array_filter($this->steps, static fn(array $step): bool => $step[0] === $method), 1);
    }
}
