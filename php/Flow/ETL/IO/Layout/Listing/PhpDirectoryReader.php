<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Store\Store;

/** @internal */
final class PhpDirectoryReader implements DirectoryReader
{
    /** @var array<string, array{list<string>, list<string>}> levels that came with one above them, until they are wanted */
    private array $ahead = [];

    public function __construct(
        private readonly Store $store,
    ) {}

    public function read(array $directories): array
    {
        if ($this->store instanceof ObjectStore) {
            $this->store->inventory()->readLevels(array_map($this->store->key(...), $directories));
        }

        $contents = [];

        foreach ($directories as $directory) {
            foreach (isset($this->ahead[$directory]) ? [] : $this->store->levels($directory) as $path => $level) {
                $this->ahead[$path] = $level;
            }

            $contents[] = $this->ahead[$directory];
            unset($this->ahead[$directory]);
        }

        return $contents;
    }
}
