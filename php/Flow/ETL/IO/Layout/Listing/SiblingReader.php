<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Layout\Listing;

use Flow\ETL\IO\Layout\Partition\RunId;
use Flow\Filesystem\Exception\RuntimeException;
use Flow\Filesystem\Objects\ObjectStore;
use Flow\Filesystem\Store\Attributes;
use Flow\Filesystem\Store\Disk;
use Flow\Filesystem\Store\Store;
use Flow\Filesystem\Store\WrapperStore;

/**
 * Sees of a directory only one file and those that were appended beside it.
 *
 * @internal
 */
final class SiblingReader implements DirectoryReader
{
    /** From this size on a directory is remembered, or a loop over its files would list it once for each. */
    private const MANY_NAMES = 256;

    /** @var array{string, list<string>} the state of the last large directory, and its appended files */
    private static array $remembered = ['', []];

    public function __construct(
        private readonly Store $store,
        private readonly string $name,
    ) {}

    public function read(array $directories): array
    {
        return array_map(fn(string $directory): array => [$this->files($directory), []], $directories);
    }

    /** @return list<string> */
    private function appended(string $directory): array
    {
        $stamp = $this->store instanceof Disk ? Attributes::stamps([$directory])[0] : null;
        $state = $stamp === null ? null : "{$stamp} {$directory}";

        if ($state === self::$remembered[0]) {
            return self::$remembered[1];
        }

        try {
            $names = $this->store->fileNames($directory);
        } catch (RuntimeException $failure) {
            // One may be allowed to read a file but not to list its directory, and many wrappers cannot list at all.
            return (
                $failure->getPrevious() === null
                && !$this->store instanceof ObjectStore
                || preg_match('~denied|forbidden~i', $failure->getMessage()) === 1
                    ? []
                    : throw $failure
            );
        }

        /** @var list<string> $appended */
        $appended = array_values((array) preg_grep('~' . RunId::SUFFIX . '\.~', $names));

        if ($state !== null && count($names) >= self::MANY_NAMES) {
            self::$remembered = [$state, $appended];
        }

        return $appended;
    }

    /** @return list<string> */
    private function files(string $directory): array
    {
        $siblings = array_filter(
            $this->appended($directory),
            fn(string $name): bool => (RunId::split($name)[0] ?? null) === $this->name,
        );

        // Many stream wrappers can open a file but not tell whether it exists.
        $isThere =
            $siblings === [] && $this->store instanceof WrapperStore
            || $this->store->exists("{$directory}/{$this->name}");

        return $isThere ? [$this->name, ...$siblings] : array_values($siblings);
    }
}
