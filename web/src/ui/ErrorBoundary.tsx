import { Component, type ReactNode } from "react";
import { Button } from "./Button.tsx";

interface BoundaryState {
  error: Error | null;
}

/** Keeps a view that fails to load or draw from taking the rest of the page with it. */
export class ErrorBoundary extends Component<{ children: ReactNode }, BoundaryState> {
  override state: BoundaryState = { error: null };

  static getDerivedStateFromError(error: Error): BoundaryState {
    return { error };
  }

  override render(): ReactNode {
    if (!this.state.error) return this.props.children;
    return (
      <div className="placeholder" role="alert">
        <strong>This view could not be shown.</strong>
        <p>{this.state.error.message}</p>
        <Button
          onClick={() => {
            location.reload();
          }}
        >
          Reload, keeping your work
        </Button>
      </div>
    );
  }
}
