<?php

declare(strict_types=1);

namespace Flow\Bridge\Symfony\HttpFoundation\Response;

use Symfony\Component\HttpFoundation\StreamedResponse;

/** Runs its frame when it is sent, and passes the rows on as they come. `DataStream::streamedResponse()` makes it. */
final class FlowStreamedResponse extends StreamedResponse {}
