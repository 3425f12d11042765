<?php

declare(strict_types=1);

namespace Flow\ETL\Runtime;

use Flow\ETL\Foundation\Progress;
use Flow\ETL\IO\Database\DatabaseLoader;
use Flow\ETL\IO\Layout\Commit\WriteSet;
use Flow\ETL\IO\Loader;
use Flow\ETL\IO\Loader\Closure;
use Flow\ETL\IO\Loader\Discardable;
use Flow\ETL\IO\Loader\FileLoader;

/**
 * Loaders that still have to learn how their run ended. Each learns it once, however often it was added.
 *
 * @internal
 */
final class OpenLoaders
{
    /** @var array<int, Loader> */
    private array $loaders = [];

    public function __destruct()
    {
        $this->discard();
    }

    public function add(Loader ...$loaders): void
    {
        foreach ($loaders as $loader) {
            $this->loaders[spl_object_id($loader)] = $loader;
        }
    }

    /** @return list<Loader> which are then the caller's to close or discard */
    public function take(): array
    {
        [$loaders, $this->loaders] = [$this->loaders, []];

        return array_values($loaders);
    }

    public function close(Progress $progress = new Progress()): void
    {
        // A database may report a bad row late. That must be known before any loader publishes.
        foreach ($this->loaders as $loader) {
            if ($loader instanceof DatabaseLoader) {
                $loader->transaction()->check();
            }
        }

        $files = array_filter($this->loaders, static fn(Loader $loader): bool => $loader instanceof FileLoader);

        if (count($files) > 1) {
            $writes = new WriteSet();

            foreach ($files as $loader) {
                $loader->prepare($writes);
            }
        }

        foreach ($this->loaders as $id => $loader) {
            if ($loader instanceof Closure) {
                $loader->closure($progress);
            }

            unset($this->loaders[$id]);
        }
    }

    /**
     * A loader that throws here does not keep the others from cleaning up. The last goes first, as it may have
     * staged in a directory that an earlier one created and will remove.
     */
    public function discard(): void
    {
        $loader = array_pop($this->loaders);

        try {
            if ($loader instanceof Discardable) {
                $loader->discard();
            }
        } finally {
            if ($this->loaders !== []) {
                $this->discard();
            }
        }
    }
}
