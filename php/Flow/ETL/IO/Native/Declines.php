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

    public function note(Part $part, Request $request, Answer $answer): void
    {
        $isDecline = match ($request->kind) {
            'read', 'encode' => true,
            // Rows that PHP rejects as well were no work of the engine's.
            'step', 'judge' => $answer->rows !== null,
            default => false,
        };

        if ($isDecline && $part instanceof DecliningPart) {
            $name = $part->name();
            $this->counts[$name] = ($this->counts[$name] ?? 0) + 1;
        }
    }
}
