<?php

declare(strict_types=1);

namespace Flow\Filesystem\Store;

use Flow\Filesystem\Exception\RuntimeException;

/**
 * Creates directories and remembers which ones were new, so that a failed run can take them away again.
 *
 * @internal
 */
final class NewDirectories
{
    /** @var list<string> parents before their children */
    private array $created = [];

    public function __construct(
        private readonly DirectoryStore $store,
    ) {}

    /** Creates a directory with its missing parents. False if it was there already. */
    public function create(string $directory): bool
    {
        try {
            $isNew = $this->store->createDirectory($directory);
        } catch (RuntimeException $failure) {
            $parent = dirname($directory);

            // The first name in a URL is a host or a bucket. One that is missing is a typing error, not ours to create.
            if ($parent === $directory || preg_match('~^[^/]+:(?://[^/]*)?$~D', $parent) === 1) {
                throw $failure;
            }

            // Even a parent that exists by now may have been missing a moment ago, so try once more in any case.
            if (!$this->store->exists($parent)) {
                $this->create($parent);
            }

            $isNew = $this->store->createDirectory($directory);
        }

        if ($isNew) {
            $this->created[] = $directory;
        }

        return $isNew;
    }

    /** @return list<string> the directories that got a new subdirectory, apart from the given one */
    public function parents(string $except): array
    {
        return array_values(array_unique(array_map(dirname(...), array_diff($this->created, [$except]))));
    }

    /** Another write that stages below a new directory keeps it from going now, so that write must try it too. */
    public function shareParents(string $staging, self $other): void
    {
        $parents = array_filter($this->created, static fn(string $new): bool => str_starts_with($staging, "{$new}/"));
        $other->created = [...array_diff($parents, $other->created), ...$other->created];
    }

    /** One that another run has put a file into stays. */
    public function removeEmpty(): void
    {
        while ($this->created !== []) {
            $this->store->removeDirectory(array_pop($this->created));
        }
    }
}
