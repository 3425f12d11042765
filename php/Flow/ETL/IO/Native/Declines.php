<?php

declare(strict_types=1);

namespace Flow\ETL\IO\Native;

/**
 * How often the engine has left work to PHP.
 *
 * @internal
 */
final class Declines
{
    /** @var array<string, int> by the part's name */
    public array $counts = [];

    public function note(Part $part, Request $request): void
    {
        if ($part instanceof DecliningPart && in_array($request->kind, ['read', 'step', 'encode'], true)) {
            $name = $part->name();
            $this->counts[$name] = ($this->counts[$name] ?? 0) + 1;
        }
    }
}
