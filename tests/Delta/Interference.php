<?php

declare(strict_types=1);

namespace Flow\Tests\Delta;

use Closure;
use Flow\Filesystem\DestinationStream;
use Flow\Filesystem\Path;
use Flow\Filesystem\Stream\Sink;
use Flow\Tests\Support\ForwardingFilesystem;

/** A disk on which something happens around each of the next commits. */
final class Interference extends ForwardingFilesystem
{
    /** @var list<Closure(Closure(): void): mixed> each gets the put, and decides whether and when it happens */
    public array $aroundCommits = [];

    public bool $ignoresCreateOnly = false;

    /** Another writer gets in just before the next commit. */
    public static function before(Closure $other): self
    {
        $filesystem = new self();
        $filesystem->aroundCommits[] = static fn(Closure $put): array => [$other(), $put()];

        return $filesystem;
    }

    public function create(Path $path): DestinationStream
    {
        $around = $path->extension() === 'json' ? array_shift($this->aroundCommits) : null;
        $stream = $this->ignoresCreateOnly ? $this->writeTo($path) : parent::create($path);

        return $around === null ? $stream : new Sink($path, $stream->append(...), static fn() => $around(
                $stream->close(...),
            ));
    }
}
